import { d, std } from 'typegpu';
import { Geometry } from './state.ts';

/** `geometry` holds hulls and meshes as rows of four words. A shape's rows count from its own first, its `data`. */
export function wordsAt(row: number): d.v4u {
  'use gpu';
  return d.vec4u(Geometry.$.geometry[row]);
}

/** A word, counting on from the start of a row. */
export function wordAfter(row: number, word: number): number {
  'use gpu';
  return Geometry.$.geometry[row + (word >>> 2)][word & 3];
}

export function floatAfter(row: number, word: number): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(wordAfter(row, word));
}

export function floatsAt(row: number): d.v4f {
  'use gpu';
  return std.bitcast(d.vec4u, d.vec4f)(Geometry.$.geometry[row]);
}

/** The convex radius of a shape that `storesRounding`. It is in the row before `data`. */
export function storedRounding(data: number): number {
  'use gpu';
  return floatsAt(data - 1).x;
}

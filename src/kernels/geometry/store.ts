import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { kernel } from '../kernel.ts';

/** `geometry` holds hulls and meshes as rows of four words. A shape's rows count from its own first, its `data`. */
export function wordsAt(row: number): d.v4u {
  'use gpu';
  return d.vec4u(buffers.$.geometry[row]);
}

export function floatsAt(row: number): d.v4f {
  'use gpu';
  return std.bitcast(d.vec4u, d.vec4f)(buffers.$.geometry[row]);
}

/** One row of an upload: copies it to its own place. */
export const storeGeometry = kernel((index, first) => {
  'use gpu';
  buffers.$.geometry[first + index] = d.vec4u(buffers.$.newGeometry[index]);
});

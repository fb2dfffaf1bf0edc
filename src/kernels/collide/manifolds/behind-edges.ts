/**
 * A body whose side strikes a mesh's edge, as a bat does a post, is advanced to each triangle on its own. So it also meets
 * those behind the edge, at their hidden edges, where it gets their faces' normals. It never reaches those faces, and they
 * would stop it sliding along the edge.
 */
import { tgpu, d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { squared } from '../../core/math/vector.ts';
import { BEHIND_EDGE_LEAN, BEHIND_EDGE_SHARE } from '../../core/tolerances.ts';
import { Midphase } from '../midphase/state.ts';
import { NO_POINT } from '../reduce/points.ts';

function takeAxis(at: number): void {
  'use gpu';
  const leaf = Midphase.$.leaves[at];
  leaf.normal = leaf.axis.xyz;
  leaf.isFace = 0;
  leaf.count = 1;
  leaf.points[0].w = leaf.axis.w;
  for (const k of tgpu.unroll(std.range(1, 4))) leaf.points[k] = d.vec4f(NO_POINT);
}

/** Gives a leaf of this range its closest points' normal again, if a contact on a true edge has much the same. */
export function correctBehindEdges(first: number, end: number): void {
  'use gpu';
  let edges = d.u32(NONE);
  for (let at = d.u32(first); at < end; at++) {
    const leaf = Midphase.$.leaves[at];
    if (leaf.count === 0 || leaf.isFace !== 0) continue;
    leaf.next = edges;
    edges = at;
  }
  if (edges === NONE) return;
  for (let at = d.u32(first); at < end; at++) {
    const leaf = Midphase.$.leaves[at];
    const lean = squared(leaf.axis.xyz - leaf.normal);
    if (leaf.count === 0 || lean < BEHIND_EDGE_LEAN) continue;
    for (let edge = d.u32(edges); edge !== NONE && leaf.isFace !== 0; edge = Midphase.$.leaves[edge].next)
      if (squared(leaf.axis.xyz - Midphase.$.leaves[edge].normal) < BEHIND_EDGE_SHARE * lean) takeAxis(at);
  }
}

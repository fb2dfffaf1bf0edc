/** Stackless traversal of a compound's BVH, by links to siblings and parents. The host builds and edits the tree. */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Box, overlaps } from '../../core/math/box.ts';
import { Core } from '../../core/state.ts';
import { NodeLink } from './constants.ts';
import { Compounds, PartNode } from './state.ts';

/** The node that follows a whole subtree, or `NONE`. */
export function nodeAfter(node: number): number {
  'use gpu';
  let next = Compounds.$.partNodes[node].next;
  while (next !== NONE && hasFlag(next, NodeLink.up)) next = Compounds.$.partNodes[next ^ NodeLink.up].next;
  return next;
}

/** The first leaf from a node onward that overlaps a box, or `NONE`. */
export function leafFrom(first: number, box: Box): number {
  'use gpu';
  let at = d.u32(first);
  while (at !== NONE) {
    const node = Compounds.$.partNodes[at];
    if (!overlaps(box, Box({ min: node.min, max: node.max }))) at = nodeAfter(at);
    else if (hasFlag(node.first, NodeLink.leaf)) break;
    else at = node.first;
  }
  return at;
}

export function partAt(leaf: number): number {
  'use gpu';
  return Compounds.$.partNodes[leaf].first ^ NodeLink.leaf;
}

function vectorAt(at: number): d.v3f {
  'use gpu';
  return std.bitcast(
    d.vec3u,
    d.vec3f,
  )(d.vec3u(Core.$.readSlots[at], Core.$.readSlots[at + 1], Core.$.readSlots[at + 2]));
}

/** One of `count` distinct nodes: copies it to its place. `readSlots` has their numbers, and then their words. */
export const writePartNodes = kernel((index, count) => {
  'use gpu';
  const at = count + 8 * index;
  Compounds.$.partNodes[Core.$.readSlots[index]] = PartNode({
    min: vectorAt(at),
    first: Core.$.readSlots[at + 3],
    max: vectorAt(at + 4),
    next: Core.$.readSlots[at + 7],
  });
});

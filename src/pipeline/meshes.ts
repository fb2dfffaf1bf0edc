/** The order of the kernels that collide convex shapes with meshes. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter, Kind } from '../generated/layout.ts';
import { MESH_ROUTINE } from '../kernels/collide/pairs/constants.ts';
import { allocatePairs, run } from './commands.ts';
import { pairsOf } from './routines.ts';

const LEAVES: Range = { to: Counter.leaves, pool: 'leaves' };

export const hasMeshes = (kinds: number): boolean => (kinds & (1 << Kind.mesh)) !== 0;

/** Lists the triangles near some pairs, and collides each. */
export function leafCommands(pairs: Range, isSensing: 0 | 1): Command[] {
  return [
    { kind: 'reserve', pool: 'leafRanges', counter: pairs.to },
    run('countLeaves', pairs, isSensing),
    { kind: 'reserve', pool: 'leaves', counter: Counter.leaves },
    run('listLeaves', pairs, isSensing),
    run('collideLeaves', LEAVES, isSensing),
  ];
}

export function meshCommands(): Command[] {
  const pairs = pairsOf(MESH_ROUTINE);
  return [...leafCommands(pairs, 0), run('mergeLeaves', pairs), ...allocatePairs(), run('storeMeshManifolds', pairs)];
}

import { prefetchManifold } from '../../collide/pairs/prefetch.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { Core } from '../../core/state.ts';

function prefetchMass(slot: number): number {
  'use gpu';
  return Core.$.bodies[slot].flags + Core.$.bodies[slot].traits;
}

export function prefetchContact(at: number): number {
  'use gpu';
  const index = Pairs.$.order[at];
  return (
    prefetchMass(Pairs.$.pairs[index].ownerA) + prefetchMass(Pairs.$.pairs[index].ownerB) + prefetchManifold(index)
  );
}

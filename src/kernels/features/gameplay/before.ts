/** Prepares the state that a user's kernel reads. */
import { d, std } from 'typegpu';
import { Tag } from '../../collide/broadphase/bounds.ts';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag, isPresent } from '../../core/bodies/flags.ts';
import { poseOf } from '../../core/bodies/frames.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { pushOn } from '../../core/lists.ts';
import { Core } from '../../core/state.ts';
import { enterBounds, tightBoundsOf } from '../../queries/index-grid.ts';
import { Events } from '../events/state.ts';
import { Gameplay } from './state.ts';
import { resetStaleData } from './store.ts';

/** One body: copies its state to its own `Actor`, and clears its actions. */
export const prepareActors = kernel((slot) => {
  'use gpu';
  const actor = Gameplay.$.actors[slot];
  actor.actions = 0;
  actor.dataWords = 0;
  std.atomicStore(actor.touch, NONE);
  if (hasFlag(Core.$.bodies[slot].flags, Flag.part)) return;
  const pose = poseOf(slot);
  actor.position = d.vec3f(pose.position);
  actor.rotation = d.vec4f(pose.rotation);
  actor.velocity = d.vec3f(Core.$.motions[slot].velocity);
  actor.spin = d.vec3f(Core.$.motions[slot].spin);
  resetStaleData(slot);
});

const pushTouch = pushOn('Gameplay.$.actors[list].touch', { Gameplay });

/** One pair that touched in the last step: pushes itself atomically on its bodies' linked lists, in any order. */
export const linkTouches = kernel((index) => {
  'use gpu';
  const touch = Events.$.touches[index];
  const pair = Pairs.$.pairs[index];
  if (touch.touchedLastStep === 0 || pair.a === NONE) return;
  if (Core.$.bodies[pair.ownerA].id !== touch.a || Core.$.bodies[pair.ownerB].id !== touch.b) return;
  touch.next = d.vec2u(pushTouch(pair.ownerA, 2 * index), pushTouch(pair.ownerB, 2 * index + 1));
});

/** One body: enters its bounds in the grid, at `leastLevel` or coarser. A compound is entered too, for its centre. */
export const boundActors = kernel((slot, leastLevel) => {
  'use gpu';
  const flags = Core.$.bodies[slot].flags;
  enterBounds(slot, tightBoundsOf(slot), isPresent(flags) && !hasFlag(flags, Flag.wall), leastLevel);
});

/** One body: finds its rank in its cell by slot, so that neighbours come in the same order every time. */
export const rankCells = kernel((slot) => {
  'use gpu';
  const proxy = Broadphase.$.proxies[slot];
  if (!hasFlag(proxy.bounds.tag, Tag.present)) return;
  let rank = d.u32(0);
  for (let at = Broadphase.$.cellStarts[proxy.cell]; at < Broadphase.$.cellStarts[proxy.cell + 1]; at++)
    rank += d.u32((Broadphase.$.entries[at].tag & Tag.slot) < slot);
  proxy.rankInCell = rank;
});

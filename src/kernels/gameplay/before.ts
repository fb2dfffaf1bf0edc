/** What is made ready for a user's kernel. */
import { tgpu, d, std } from 'typegpu';
import { poseOf } from '../bodies/frames.ts';
import { hasFlag, isPresent } from '../bodies/traits.ts';
import { Tag } from '../broadphase/volumes.ts';
import { buffers } from '../buffers.ts';
import { Flag, NONE } from '../constants.ts';
import { kernel } from '../kernel.ts';
import { enterBounds, tightBoundsOf } from '../queries/index-grid.ts';
import { claimData } from './store.ts';

/** One body. */
export const markActors = kernel((slot) => {
  'use gpu';
  const actor = buffers.$.actors[slot];
  actor.wishes = 0;
  actor.dataWords = 0;
  std.atomicStore(actor.touch, NONE);
  if (hasFlag(buffers.$.bodies[slot].flags, Flag.part)) return;
  const pose = poseOf(slot);
  actor.position = d.vec3f(pose.position);
  actor.rotation = d.vec4f(pose.rotation);
  actor.velocity = d.vec3f(buffers.$.motions[slot].velocity);
  actor.spin = d.vec3f(buffers.$.motions[slot].spin);
  claimData(slot);
});

const pushTouch = tgpu
  .fn(
    [d.u32, d.u32],
    d.u32,
  )('(slot, link) { return atomicExchange(&buffers.$.actors[slot].touch, link); }')
  .$uses({ buffers });

/** One pair that touched in the last step: joins its bodies' lists, in no particular order. */
export const linkTouches = kernel((index) => {
  'use gpu';
  const touch = buffers.$.touches[index];
  const pair = buffers.$.pairs[index];
  if (touch.isFelt === 0 || pair.a === NONE) return;
  if (buffers.$.bodies[pair.ownerA].id !== touch.a || buffers.$.bodies[pair.ownerB].id !== touch.b) return;
  touch.next = d.vec2u(pushTouch(pair.ownerA, 2 * index), pushTouch(pair.ownerB, 2 * index + 1));
});

/** One body: enters its bounds, on a level no finer than the one given. A compound is there too, as its centre. */
export const boundActors = kernel((slot, leastLevel) => {
  'use gpu';
  const flags = buffers.$.bodies[slot].flags;
  enterBounds(slot, tightBoundsOf(slot), isPresent(flags) && !hasFlag(flags, Flag.wall), leastLevel);
});

/** One body: finds its rank in its cell by slot, so that neighbours come in the same order every time. */
export const rankCells = kernel((slot) => {
  'use gpu';
  const proxy = buffers.$.proxies[slot];
  if (!hasFlag(proxy.bounds.tag, Tag.present)) return;
  let rank = d.u32(0);
  for (let at = buffers.$.cellStarts[proxy.cell]; at < buffers.$.cellStarts[proxy.cell + 1]; at++)
    rank += d.u32((buffers.$.entries[at].tag & Tag.slot) < slot);
  proxy.rankInCell = rank;
});

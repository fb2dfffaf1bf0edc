/** What the accessors know of the invocation that calls them. */
import { tgpu, d, std } from 'typegpu';
import { Tag } from '../broadphase/volumes.ts';
import { buffers } from '../buffers.ts';
import { Counter } from '../constants.ts';
import { counter } from '../counters.ts';
import { scramble } from '../math/random.ts';
import { Screw } from '../bodies/schemas.ts';
import { dataAt } from './store.ts';

export const ownSlot = tgpu.privateVar(d.u32);
/** For the next random number. */
export const seed = tgpu.privateVar(d.u32);

export function begin(slot: number, place: number): void {
  'use gpu';
  ownSlot.$ = slot;
  seed.$ = scramble(scramble(counter(Counter.steps) * 16 + place) + buffers.$.bodies[slot].id);
  buffers.$.actors[slot].load = Screw();
  buffers.$.actors[slot].impulse = Screw();
}

/** Any number gives a slot that can be read. */
export function slotFor(id: number): number {
  'use gpu';
  return std.min(id & Tag.slot, buffers.$.params.bodyCount - 1);
}

/** An invocation sees its own changes at once, and those of others in the next kernel. */
export const dataWord = tgpu.fn(
  [d.u32, d.u32],
  d.u32,
)((id, word) => {
  'use gpu';
  const slot = slotFor(id);
  if (slot === ownSlot.$ && word < buffers.$.actors[slot].dataWords) return buffers.$.actors[slot].data[word];
  return buffers.$.gameplay[dataAt(slot) + word];
});

/** A record's words are set in rising order. */
export const setDataWord = tgpu.fn([d.u32, d.u32])((word, value) => {
  'use gpu';
  const actor = buffers.$.actors[ownSlot.$];
  actor.data[word] = value;
  actor.dataWords = std.max(actor.dataWords, word + 1);
});

import { tgpu, d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { claimsOn } from '../graph/split.ts';
import { kernel, wideKernel } from '../kernel.ts';
import { Screw } from '../schemas.ts';
import { gapsOf, isSunk, pushOut, solveVelocities, warmStart } from './contact.ts';
import { Couple, forWholeBodies, plusScaled, setTravels, setVelocities, travelsOf, velocitiesOf } from './couple.ts';

/** One contact of one colour. No two contacts of a colour share a dynamic body, so the writes cannot race. */
export const warmColour = wideKernel((index) => {
  'use gpu';
  setVelocities(index, warmStart(index, velocitiesOf(index)));
});

/** As `warmColour`. */
export const solveColour = wideKernel((index) => {
  'use gpu';
  const gaps = gapsOf(index, travelsOf(index));
  if (isSunk(gaps)) setTravels(index, pushOut(index, travelsOf(index), gaps));
  setVelocities(index, solveVelocities(index, velocitiesOf(index), gaps));
});

/** A tally counts 2^-10 in its coarse word and 2^-26 in its fine one: up to two million in all. */
const COARSE = 2 ** 10;
const FINE = 2 ** 16;
/** Where a tally's velocity and travel start. */
const VELOCITY = 0;
const TRAVEL = 12;

function deposit(slot: number, first: number, change: d.Infer<typeof Screw>): void {
  'use gpu';
  const tally = buffers.$.tallies[slot];
  const parts = [change.linear * COARSE, change.angular * COARSE];
  for (const k of tgpu.unroll(std.range(6))) {
    const amount = parts[k < 3 ? 0 : 1][k % 3];
    const whole = std.round(amount);
    if (whole !== 0) std.atomicAdd(tally.words[first + 2 * k], d.i32(whole));
    std.atomicAdd(tally.words[first + 2 * k + 1], d.i32(std.round((amount - whole) * FINE)));
  }
}

/** Empties part of a tally, and returns the sum of what was deposited. */
function withdraw(slot: number, first: number): d.Infer<typeof Screw> {
  'use gpu';
  const tally = buffers.$.tallies[slot];
  const sums = d.arrayOf(d.f32, 6)();
  for (const k of tgpu.unroll(std.range(6))) {
    const at = first + 2 * k;
    sums[k] = d.f32(std.atomicLoad(tally.words[at])) + d.f32(std.atomicLoad(tally.words[at + 1])) / FINE;
    std.atomicStore(tally.words[at], 0);
    std.atomicStore(tally.words[at + 1], 0);
  }
  const scale = 1 / COARSE;
  return Screw({
    linear: d.vec3f(sums[0], sums[1], sums[2]) * scale,
    angular: d.vec3f(sums[3], sums[4], sums[5]) * scale,
  });
}

function depositChange(index: number, first: number, before: Couple, after: Couple): void {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const ofShares = Couple({ a: plusScaled(after.a, before.a, d.f32(-1)), b: plusScaled(after.b, before.b, d.f32(-1)) });
  const change = forWholeBodies(index, ofShares);
  if (contact.inverseMassA > 0) deposit(contact.a, first, change.a);
  if (contact.inverseMassB > 0) deposit(contact.b, first, change.b);
}

/** One contact of the overflow, acting on its share of each body. Integer sums come out the same in any order. */
export const warmOverflow = kernel((index) => {
  'use gpu';
  const velocities = velocitiesOf(index);
  depositChange(index, VELOCITY, velocities, warmStart(index, velocities));
});

/** As `warmOverflow`. */
export const solveOverflow = kernel((index) => {
  'use gpu';
  const travels = travelsOf(index);
  const gaps = gapsOf(index, travels);
  if (isSunk(gaps)) depositChange(index, TRAVEL, travels, pushOut(index, travels, gaps));
  const velocities = velocitiesOf(index);
  depositChange(index, VELOCITY, velocities, solveVelocities(index, velocities, gaps));
});

/** One body: joins its shares again. */
export const joinShares = kernel((slot) => {
  'use gpu';
  if (std.allEq(claimsOn(slot), d.vec2f())) return;
  const motion = buffers.$.motions[slot];
  const velocity = withdraw(slot, VELOCITY);
  const travel = withdraw(slot, TRAVEL);
  motion.velocity += velocity.linear;
  motion.spin += velocity.angular;
  motion.shift += travel.linear;
  motion.turn += travel.angular;
});

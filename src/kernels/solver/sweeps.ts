import tgpu, { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { kernel, wideKernel, type Kernel } from '../kernel.ts';
import { relax, separate, warmStart } from './contact.ts';
import { plusScaled, setVelocities, velocitiesOf, type Couple, type Screw } from './couple.ts';

type Solve = (index: number, couple: Couple) => Couple;

/** One contact of one colour. No two contacts of a colour share a dynamic body, so the writes cannot race. */
function inColour(solve: Solve): Kernel {
  return wideKernel((index) => {
    'use gpu';
    setVelocities(index, solve(index, velocitiesOf(index)));
  });
}

/** A tally counts 2^-10 m/s in its coarse word and 2^-26 m/s in its fine one: up to 2,000 km/s in all. */
const COARSE = 2 ** 10;
const FINE = 2 ** 16;

function deposit(slot: number, change: Screw): void {
  'use gpu';
  const tally = buffers.$.tallies[slot];
  const parts = [change.linear * COARSE, change.angular * COARSE];
  for (const k of tgpu.unroll(std.range(6))) {
    const amount = parts[k < 3 ? 0 : 1][k % 3];
    const whole = std.round(amount);
    if (whole !== 0) std.atomicAdd(tally.words[2 * k], d.i32(whole));
    std.atomicAdd(tally.words[2 * k + 1], d.i32(std.round((amount - whole) * FINE)));
  }
}

/** One contact of the overflow, acting on its share of each body. Integer sums come out the same in any order. */
function inOverflow(solve: Solve): Kernel {
  return kernel((index) => {
    'use gpu';
    const contact = buffers.$.contacts[index];
    const before = velocitiesOf(index);
    const after = solve(index, before);
    if (contact.inverseMassA > 0) deposit(contact.a, plusScaled(after.a, before.a, d.f32(-1)));
    if (contact.inverseMassB > 0) deposit(contact.b, plusScaled(after.b, before.b, d.f32(-1)));
  });
}

/** One body: joins its shares again, by taking the mean of their changes. */
export const joinShares = kernel((slot) => {
  'use gpu';
  const split = std.atomicLoad(buffers.$.nodes[slot].split);
  if (split === 0) return;
  const tally = buffers.$.tallies[slot];
  const sums = d.arrayOf(d.f32, 6)();
  for (const k of tgpu.unroll(std.range(6))) {
    sums[k] = d.f32(std.atomicLoad(tally.words[2 * k])) + d.f32(std.atomicLoad(tally.words[2 * k + 1])) / FINE;
    std.atomicStore(tally.words[2 * k], 0);
    std.atomicStore(tally.words[2 * k + 1], 0);
  }
  const scale = 1 / (COARSE * d.f32(split));
  buffers.$.motions[slot].velocity += d.vec3f(sums[0], sums[1], sums[2]) * scale;
  buffers.$.motions[slot].spin += d.vec3f(sums[3], sums[4], sums[5]) * scale;
});

export const warmColour = inColour(warmStart);
export const separateColour = inColour(separate);
export const relaxColour = inColour(relax);
export const warmOverflow = inOverflow(warmStart);
export const separateOverflow = inOverflow(separate);
export const relaxOverflow = inOverflow(relax);

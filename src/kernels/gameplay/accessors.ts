/** How a user's kernel reads any body, and acts on its own. Bodies are named by their ids. */
import { tgpu, d, std } from 'typegpu';
import { hasFlag, isPresent } from '../bodies/traits.ts';
import { magnitudeBits } from '../bodies/faults.ts';
import { buffers } from '../buffers.ts';
import { Counter, Data, Flag, TALLIES } from '../constants.ts';
import { addToCounter, counter } from '../counters.ts';
import { rotate } from '../math/quaternion.ts';
import { randomAt } from '../math/random.ts';
import { largest, squared } from '../math/vector.ts';
import { Frame } from '../bodies/schemas.ts';
import { ownSlot, seed, slotFor } from './invocation.ts';
import { Wish } from './schemas.ts';
import { dataAt } from './store.ts';

const vectorOf = tgpu.fn([d.u32], d.vec3f);
const wordOf = tgpu.fn([d.u32], d.u32);
const action = tgpu.fn([d.vec3f]);

/** Whether an id names a body that is enabled. The other accessors mean nothing for one that does not. */
export const exists = tgpu.fn(
  [d.u32],
  d.bool,
)((id) => {
  'use gpu';
  const body = buffers.$.bodies[slotFor(id)];
  return id !== 0 && body.id === id && isPresent(body.flags);
});

export const positionOf = vectorOf((id) => {
  'use gpu';
  return d.vec3f(buffers.$.actors[slotFor(id)].position);
});

export const rotationOf = tgpu.fn(
  [d.u32],
  d.vec4f,
)((id) => {
  'use gpu';
  return d.vec4f(buffers.$.actors[slotFor(id)].rotation);
});

/** A direction along a body's own axes, in world space. */
export const directionOf = tgpu.fn(
  [d.u32, d.vec3f],
  d.vec3f,
)((id, local) => {
  'use gpu';
  return rotate(rotationOf(id), local);
});

export const velocityOf = vectorOf((id) => {
  'use gpu';
  return d.vec3f(buffers.$.actors[slotFor(id)].velocity);
});

export const angularVelocityOf = vectorOf((id) => {
  'use gpu';
  return d.vec3f(buffers.$.actors[slotFor(id)].spin);
});

/** 0 unless it is dynamic. */
export const massOf = tgpu.fn(
  [d.u32],
  d.f32,
)((id) => {
  'use gpu';
  const body = buffers.$.bodies[slotFor(id)];
  return std.select(
    d.f32(0),
    buffers.$.params.massUnit / std.max(body.inverseMass, 1e-37),
    hasFlag(body.flags, Flag.dynamic),
  );
});

export const groupOf = wordOf((id) => {
  'use gpu';
  return std.select(d.u32(0), buffers.$.bodies[slotFor(id)].group, id !== 0);
});

/** The body whose kernel spawned this one, or 0. */
export const spawnerOf = wordOf((id) => {
  'use gpu';
  return buffers.$.gameplay[dataAt(slotFor(id)) + Data.spawner];
});

/** Steps that have been taken. */
export const stepCount = tgpu.fn(
  [],
  d.u32,
)(() => {
  'use gpu';
  return counter(Counter.steps);
});

export const timeStep = tgpu.fn(
  [],
  d.f32,
)(() => {
  'use gpu';
  return buffers.$.params.wholeStep;
});

/** From 0 up to 1. It depends only on the body, the step, the kernel, and how many were drawn before. */
export const random = tgpu.fn(
  [],
  d.f32,
)(() => {
  'use gpu';
  seed.$ += 1;
  return randomAt(seed.$);
});

/** Adds to one of the world's 16 totals, which `readTallies` gives. */
export const addToTally = tgpu.fn([d.u32, d.i32])((tally, amount) => {
  'use gpu';
  if (tally < TALLIES) addToCounter(Counter.tallies + tally, d.u32(amount));
});

const INFINITY_BITS = 0x7f800000;

/** Notes a wish, unless its vector is not finite, which would spread to every body that this one touches. */
function wishes(wish: number, v: d.v3f): boolean {
  'use gpu';
  if (magnitudeBits(v) >= INFINITY_BITS) {
    buffers.$.actors[ownSlot.$].wishes |= d.u32(Wish.refused);
    addToCounter(Counter.refusedWishes, 1);
    return false;
  }
  if (wish === Wish.push && largest(std.abs(v)) === 0) return false;
  buffers.$.actors[ownSlot.$].wishes |= d.u32(wish);
  return true;
}

/** At the centre of mass, throughout the step that comes next. */
export const applyForce = action((force) => {
  'use gpu';
  if (wishes(Wish.push, force)) buffers.$.actors[ownSlot.$].load.linear += force / buffers.$.params.massUnit;
});

export const applyTorque = action((torque) => {
  'use gpu';
  if (wishes(Wish.push, torque)) buffers.$.actors[ownSlot.$].load.angular += torque / buffers.$.params.massUnit;
});

export const applyImpulse = action((impulse) => {
  'use gpu';
  if (wishes(Wish.push, impulse)) buffers.$.actors[ownSlot.$].impulse.linear += impulse / buffers.$.params.massUnit;
});

export const setVelocity = action((velocity) => {
  'use gpu';
  if (wishes(Wish.velocity, velocity)) buffers.$.actors[ownSlot.$].given.linear = d.vec3f(velocity);
});

export const setAngularVelocity = action((spin) => {
  'use gpu';
  if (wishes(Wish.spin, spin)) buffers.$.actors[ownSlot.$].given.angular = d.vec3f(spin);
});

/** Enables a disabled body of the kernel's `spawns`, with its data cleared. Of several calls, the last counts. */
export const spawn = tgpu.fn([d.vec3f, d.vec4f, d.vec3f])((position, rotation, velocity) => {
  'use gpu';
  const turn = std.normalize(rotation);
  if (!wishes(Wish.spawn, position + velocity + d.vec3f(squared(turn.xyz) + turn.w))) return;
  buffers.$.actors[ownSlot.$].birthplace = Frame({ position, rotation: turn });
  buffers.$.actors[ownSlot.$].birthVelocity = d.vec3f(velocity);
});

/** Disables the kernel's own body, which can then be spawned again. */
export const remove = tgpu.fn([])(() => {
  'use gpu';
  buffers.$.actors[ownSlot.$].wishes |= Wish.remove;
});

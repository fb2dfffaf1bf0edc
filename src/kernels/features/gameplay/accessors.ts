/** How a user's kernel reads any body. Bodies are named by their ids. */
import { tgpu, d, std } from 'typegpu';
import { hasFlag, isPresent } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { randomAt } from '../../core/math/random.ts';
import { Core } from '../../core/state.ts';
import { MIN_NORMAL_FLOAT } from '../../core/tolerances.ts';
import { Life } from './constants.ts';
import { seed, slotFor } from './invocation.ts';
import { Ground } from './schemas.ts';
import { Gameplay } from './state.ts';
import { lifeAt } from './store.ts';

const vectorOf = tgpu.fn([d.u32], d.vec3f);
const wordOf = tgpu.fn([d.u32], d.u32);

/** Whether an id names a body that is enabled. The other accessors mean nothing for one that does not. */
export const exists = tgpu.fn(
  [d.u32],
  d.bool,
)((id) => {
  'use gpu';
  const body = Core.$.bodies[slotFor(id)];
  return id !== 0 && body.id === id && isPresent(body.flags);
});

export const positionOf = vectorOf((id) => {
  'use gpu';
  return d.vec3f(Gameplay.$.actors[slotFor(id)].actorPosition);
});

export const rotationOf = tgpu.fn(
  [d.u32],
  d.vec4f,
)((id) => {
  'use gpu';
  return d.vec4f(Gameplay.$.actors[slotFor(id)].actorRotation);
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
  return d.vec3f(Gameplay.$.actors[slotFor(id)].actorVelocity);
});

export const angularVelocityOf = vectorOf((id) => {
  'use gpu';
  return d.vec3f(Gameplay.$.actors[slotFor(id)].actorSpin);
});

/** 0 unless it is dynamic. */
export const massOf = tgpu.fn(
  [d.u32],
  d.f32,
)((id) => {
  'use gpu';
  const body = Core.$.bodies[slotFor(id)];
  return std.select(
    d.f32(0),
    Core.$.params.massUnit / std.max(body.inverseMass, MIN_NORMAL_FLOAT),
    hasFlag(body.flags, Flag.dynamic),
  );
});

export const groupOf = wordOf((id) => {
  'use gpu';
  return std.select(d.u32(0), Core.$.bodies[slotFor(id)].group, id !== 0);
});

/** The body whose kernel spawned this one, or 0. */
export const spawnerOf = wordOf((id) => {
  'use gpu';
  return Gameplay.$.gameplay[lifeAt(slotFor(id)) + Life.spawner];
});

/** What a character stood on after its last move. */
export const groundOf = tgpu.fn(
  [d.u32],
  Ground,
)((id) => {
  'use gpu';
  return Ground(Gameplay.$.actors[slotFor(id)].characterGround);
});

/** Steps that have been taken. */
export const stepCount = tgpu.fn(
  [],
  d.u32,
)(() => {
  'use gpu';
  return counter(Core.counters.steps);
});

export const timeStep = tgpu.fn(
  [],
  d.f32,
)(() => {
  'use gpu';
  return Core.$.params.wholeStep;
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

/**
 * Buoyancy and drag. A submerged volume V gets the force −ρ V g at its centroid. With the fluid's `drag` k and the speed v
 * through it, that volume is damped by k ρ (V / FLUID_DRAG_TIME + A v / 2), where A is its frontal area. Bobbing is also
 * damped by the waves that it would make, at a damping ratio of k WAVE_DAMPING_RATIO.
 */
import { tgpu, d, std } from 'typegpu';
import { COMPOUND, SENSOR } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { isAwakeBody, isDynamic, isSensor } from '../../core/bodies/filter.ts';
import { hasFlag, isPresent } from '../../core/bodies/flags.ts';
import { angularResponseOf } from '../../core/bodies/impulses.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { freeAxes } from '../../core/bodies/locks.ts';
import { impulseAt, velocityAt } from '../../core/bodies/points.ts';
import { Flag, NONE, Trait } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { directionOr, squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { FLUID_DRAG_TIME, WAVE_DAMPING_RATIO } from '../../core/tolerances.ts';
import { Integrate } from '../../dynamics/integrate/state.ts';
import { IslandFlag, link } from '../../dynamics/islands/islands.ts';
import { wakeEither } from '../../dynamics/islands/wake.ts';
import { sumsIn } from '../pushes/sums.ts';
import { Moments, scaledMoments } from './moments.ts';
import { regionOf } from './region.ts';
import { Fluids, FluidSum } from './state.ts';
import { submerge, Submerged } from './submerged.ts';

const { addSum, takeSum, addPush, claimPush, takePush } = sumsIn({
  get $() {
    return Fluids.$.fluidSums;
  },
});

function gravityOn(slot: number): d.v3f {
  'use gpu';
  let gravity = d.vec3f(Core.$.params.gravity);
  if (Core.$.params.attracts !== 0) gravity += Integrate.$.pulls[slot];
  return gravity;
}

function upFrom(gravity: d.v3f): d.v3f {
  'use gpu';
  return directionOr(std.neg(gravity), d.vec3f(0, 1, 0));
}

/** Moments are summed for a unit mass and a unit radius, so that they fit in fixed point. */
function addMoments(slot: number, start: number, given: Moments, factor: number): void {
  'use gpu';
  const moments = scaledMoments(given, factor * Core.$.bodies[slot].inverseMass, 1 / Core.$.bodies[slot].radius);
  addSum(slot, start, moments.weight);
  for (const k of tgpu.unroll(std.range(3))) {
    addSum(slot, start + 1 + k, moments.first[k]);
    addSum(slot, start + 4 + k, moments.diagonal[k]);
    addSum(slot, start + 7 + k, moments.offDiagonal[k]);
  }
}

function takeMoments(slot: number, start: number): Moments {
  'use gpu';
  const moments = Moments();
  moments.weight = takeSum(slot, start);
  for (const k of tgpu.unroll(std.range(3))) {
    moments.first[k] = takeSum(slot, start + 1 + k);
    moments.diagonal[k] = takeSum(slot, start + 4 + k);
    moments.offDiagonal[k] = takeSum(slot, start + 7 + k);
  }
  return scaledMoments(moments, 1 / Core.$.bodies[slot].inverseMass, Core.$.bodies[slot].radius);
}

function isFluid(slot: number): boolean {
  'use gpu';
  return hasFlag(Core.$.bodies[slot].traits, Trait.fluid) && isSensor(slot);
}

function isSensed(index: number): boolean {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  return pair.a !== NONE && pair.triangle === NONE && (pair.state & (SENSOR | COMPOUND)) === SENSOR;
}

function buoy(fluid: number, part: number): void {
  'use gpu';
  const body = Core.$.bodies[part];
  const owner = body.owner;
  const gravity = gravityOn(owner);
  const region = regionOf(fluid, part, upFrom(gravity));
  if (region.share <= 0 || region.depth <= -body.radius) return;
  const material = Core.$.materials[fluid];
  const state = d.ref(Submerged());
  const centre = offsetBetween(owner, part);
  const source = Core.$.bodies[fluid].owner;
  const flow = material.flow + velocityAt(source, offsetBetween(source, part));
  const velocity = velocityAt(owner, centre) - flow;
  state.$.rotation = d.vec4f(body.rotation);
  state.$.centre = d.vec3f(centre);
  state.$.normal = d.vec3f(region.normal);
  state.$.apex = centre + region.normal * std.min(region.depth, 2 * body.radius);
  state.$.heading = directionOr(velocity, region.normal);
  submerge(state, part);
  const volume = state.$.volume.weight;
  if (volume <= 0) return;

  const density = (material.fluidDensity * region.share) / Core.$.params.massUnit;
  const inverseMass = Core.$.bodies[owner].inverseMass;
  const g = std.length(gravity);
  addPush(owner, impulseAt(state.$.volume.first / volume + region.shift, gravity * (-density * volume)));
  const waterplane = std.max(state.$.waterplane.weight, 0);
  if (region.depth < body.radius) {
    addMoments(owner, FluidSum.stiffness, state.$.waterplane, density * g);
    const waves = 2 * WAVE_DAMPING_RATIO * material.fluidDrag * density * std.sqrt(g * waterplane * volume);
    addSum(owner, FluidSum.waves, waves * inverseMass);
  }
  // A light body gains its terminal speed within a step, so the drag must allow for that.
  const gain = std.max(density * volume * inverseMass - 1, 0) * g * Core.$.params.timeStep;
  const terminal = std.sqrt((2 * g * volume) / std.max(state.$.frontalArea, TINY));
  const speed = std.max(std.length(velocity), std.min(gain, terminal));
  const drag = material.fluidDrag * density * (1 / FLUID_DRAG_TIME + (state.$.frontalArea * speed) / (2 * volume));
  addMoments(owner, FluidSum.drag, state.$.volume, drag);
  for (const k of tgpu.unroll(std.range(3))) addSum(owner, FluidSum.flow + k, flow[k] * drag * volume * inverseMass);
}

/** One pair: if it is of a fluid and an awake dynamic body's shape, adds to that body's sums, by atomics. */
export const buoyPairs = kernel((index) => {
  'use gpu';
  if (!isSensed(index)) return;
  const pair = Pairs.$.pairs[index];
  const fluid = std.select(pair.b, pair.a, isFluid(pair.a));
  const part = std.select(pair.a, pair.b, isFluid(pair.a));
  const owner = Core.$.bodies[part].owner;
  if (!isFluid(fluid) || isSensor(part) || !isDynamic(owner) || !isAwakeBody(owner)) return;
  if (Core.$.materials[part].volume > 0 && isPresent(Core.$.bodies[fluid].flags)) buoy(fluid, part);
});

/** One body: takes its own sums. Buoyancy joins its external forces. */
export const beginFloating = kernel((slot) => {
  'use gpu';
  if (!isAwakeBody(slot)) return;
  const body = Core.$.bodies[slot];
  body.flags &= ~d.u32(Flag.afloat);
  if (!claimPush(slot)) return;
  body.flags |= Flag.afloat;
  const floating = Fluids.$.floating[slot];
  const load = takePush(slot);
  const delta = Core.$.substepStates[slot].externalDelta;
  delta.linear += load.linear * freeAxes(body.traits) * (body.inverseMass * Core.$.params.substep);
  delta.angular += angularResponseOf(slot, load.angular) * Core.$.params.substep;
  floating.stiffness = takeMoments(slot, FluidSum.stiffness);
  floating.drag = takeMoments(slot, FluidSum.drag);
  floating.up = upFrom(gravityOn(slot));
  floating.waves = takeSum(slot, FluidSum.waves) / std.max(floating.stiffness.weight * body.inverseMass, 1e-6);
  for (const k of tgpu.unroll(std.range(3)))
    floating.flow[k] = takeSum(slot, FluidSum.flow + k) / std.max(floating.drag.weight * body.inverseMass, 1e-6);
  floating.impulse = SpatialVector();
});

/** One pair: a fluid that is awake wakes what is in it. After edits, so does one that has gone. */
export const wakeFloating = kernel((index, isAfterEdits) => {
  'use gpu';
  if (!isSensed(index)) return;
  const pair = Pairs.$.pairs[index];
  const flags = Core.$.bodies[pair.ownerA].flags | Core.$.bodies[pair.ownerB].flags;
  if (isFluid(pair.a) || isFluid(pair.b) || (isAfterEdits !== 0 && hasFlag(flags, Flag.afloat)))
    wakeEither(pair.ownerA, pair.ownerB);
});

/** One body: tells its island that a fluid holds it, by atomics. */
export const linkFloating = kernel((slot) => {
  'use gpu';
  if (!isAwakeBody(slot) || !hasFlag(Core.$.bodies[slot].flags, Flag.afloat)) return;
  const floating = Fluids.$.floating[slot];
  const brakes = std.select(d.u32(IslandFlag.loose), d.u32(IslandFlag.braked), floating.drag.weight > 0);
  link(slot, slot, IslandFlag.held + brakes + d.u32(squared(floating.flow) > 0) * IslandFlag.driven);
});

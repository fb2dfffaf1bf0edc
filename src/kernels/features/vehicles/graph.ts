/** Wheels as edges of the constraint graph: waking and islands. */
import { d, std } from 'typegpu';
import { activate } from '../../core/bodies/activate.ts';
import { isDynamic } from '../../core/bodies/filter.ts';
import { locationOf } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { counter, maxCounter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { shareSubsteps } from '../../dynamics/clusters/substeps.ts';
import { IslandFlag, link } from '../../dynamics/islands/islands.ts';
import { wakeEither } from '../../dynamics/islands/wake.ts';
import { addSum, Sum, takeSum } from '../pushes/sums.ts';
import { inField, isOverEdit } from '../terrain/field.ts';
import { Vehicles } from './state.ts';
import { canDrive, chassisOf, isFitted } from './wheels.ts';

/** One invocation, at the start of a pass: sets the ranges of the other kernels. */
export const startVehicles = kernel(() => {
  'use gpu';
  const isAnyAwake = d.u32(counter(Core.counters.activeBodies) > 0);
  setCounter(Vehicles.counters.activeVehicles, Core.$.params.vehicleCount * isAnyAwake);
  setCounter(Vehicles.counters.activeWheels, Core.$.params.wheelCount * isAnyAwake);
});

/** One wheel: if its chassis or its ground is awake, wakes the other. With `counts`, it adds itself to its ground's riders. */
export const wakeWheels = kernel((index, counts) => {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  if (!isFitted(index) || wheel.ground === NONE) return;
  wakeEither(chassisOf(wheel.spec.vehicle), wheel.ground);
  if (counts === 0 || !isDynamic(wheel.ground)) return;
  addSum(wheel.ground, Sum.riders, d.f32(1));
  maxCounter(Vehicles.counters.ridingVehicles, Core.$.params.vehicleCount);
});

/** One vehicle: clears its grounds' counts of riders. All that write one store 0. */
export const clearRiders = kernel((slot) => {
  'use gpu';
  const vehicle = Vehicles.$.vehicles[slot];
  for (let index = vehicle.first; index < vehicle.first + vehicle.count; index++)
    if (Vehicles.$.wheels[index].ground !== NONE) takeSum(Vehicles.$.wheels[index].ground, Sum.riders);
});

/** One wheel: gives its chassis and its ground the same substeps, by atomics only. */
export const joinByWheels = kernel((index) => {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  if (isFitted(index) && wheel.ground !== NONE) shareSubsteps(chassisOf(wheel.spec.vehicle), wheel.ground);
});

/** One wheel: merges its chassis' island with its ground's, by atomics only. */
export const linkWheels = kernel((index) => {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  if (!isFitted(index) || wheel.ground === NONE) return;
  const controls = Vehicles.$.vehicles[wheel.spec.vehicle].controls;
  const brakes = wheel.friction > 0 && controls.z * wheel.spec.maxBrake + wheel.resistance > 0;
  const bits =
    IslandFlag.held +
    std.select(d.u32(IslandFlag.loose), d.u32(IslandFlag.braked), brakes) +
    d.u32(controls.x * wheel.spec.maxTorque !== 0) * IslandFlag.driven +
    d.u32(squared(wheel.surfaceVelocity) > 0) * IslandFlag.restless;
  link(chassisOf(wheel.spec.vehicle), wheel.ground, d.u32(wheel.forces.y > 0) * bits);
});

/** One vehicle, when a heightfield has been edited: wakes its own chassis if a wheel may be over the change. */
export const wakeOverEdit = kernel((slot) => {
  'use gpu';
  if (!canDrive(slot)) return;
  const vehicle = Vehicles.$.vehicles[slot];
  const chassis = chassisOf(slot);
  let reach = d.f32(0);
  for (let index = vehicle.first; index < vehicle.first + vehicle.count; index++)
    reach = std.max(reach, std.length(Vehicles.$.wheels[index].arm) + Vehicles.$.wheels[index].spec.radius);
  const centre = inField(locationOf(chassis)).xz;
  if (isOverEdit(centre - d.vec2f(reach), centre + d.vec2f(reach))) activate(chassis, Core.$.bodies[chassis].flags);
});

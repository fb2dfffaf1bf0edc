/** Turns wheels' casts into constraints for the substeps. */
import { d, std } from 'typegpu';
import { isAwake, isDynamic } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { inverseInertiaOf } from '../../core/bodies/impulses.ts';
import { freeAxes } from '../../core/bodies/locks.ts';
import { inverseMassAt, velocityAt } from '../../core/bodies/points.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { wideKernel } from '../../core/kernel.ts';
import { transform } from '../../core/math/symmetric.ts';
import { directionOr, flattened, perpendicular, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { TYRE_STIFFNESS } from '../../core/tolerances.ts';
import { combine } from '../../dynamics/contacts/combine.ts';
import { surfaceVelocityOf } from '../../dynamics/contacts/surfaces.ts';
import { Sum, sumOf } from '../pushes/sums.ts';
import { Vehicles } from './state.ts';
import { canDrive, chassisOf } from './wheels.ts';

/** The speed that a unit impulse along a unit direction gives a wheel's contact. */
function inverseMassAlong(index: number, direction: d.v3f): number {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const vehicle = Vehicles.$.vehicles[wheel.spec.vehicle];
  const lever = std.cross(wheel.arm, direction);
  const turn = transform(vehicle.inverseInertia.diagonal, vehicle.inverseInertia.offDiagonal, lever);
  let sum = std.dot(direction * vehicle.inverseMass, direction) + std.dot(lever, turn);
  if (wheel.split > 0) sum += wheel.split * inverseMassAt(wheel.ground, wheel.groundArm, direction);
  return sum;
}

/**
 * A contact's plane is held for a pass, but on an edge it holds only until the wheel is over that. A wheel that gets there
 * sooner takes the mean slope, or a kerb would act as a long ramp.
 */
function meanNormal(index: number, speed: number): d.v3f {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const toTop = wheel.spec.radius * std.distance(wheel.normal, wheel.surfaceNormal);
  const share = std.min(toTop / std.max(2 * speed * Core.$.params.timeStep, TINY), 1);
  return std.normalize(std.mix(wheel.surfaceNormal, wheel.normal, share));
}

function prepareWheel(index: number, chassis: number): void {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  let velocity = velocityAt(chassis, wheel.arm);
  wheel.rise = 0;
  wheel.split = 0;
  if (wheel.ground === NONE) {
    wheel.forces = d.vec3f();
    wheel.slip = d.vec2f();
  } else {
    const ground = Core.$.bodies[wheel.part];
    velocity -= velocityAt(wheel.ground, wheel.groundArm);
    wheel.normal = meanNormal(index, std.length(flattened(velocity, wheel.surfaceNormal)));
    wheel.forward = directionOr(
      std.cross(std.cross(wheel.up, wheel.forward), wheel.normal),
      perpendicular(wheel.normal),
    );
    wheel.surfaceVelocity = flattened(surfaceVelocityOf(wheel.part), wheel.normal);
    velocity = flattened(velocity - wheel.surfaceVelocity, wheel.normal);
    wheel.friction = combine(wheel.part, wheel.part, d.vec2f(wheel.spec.grip, ground.friction)).x;
    wheel.resistance = std.max(ground.resistance.x, Core.$.bodies[chassis].resistance.x) / wheel.spec.radius;
    wheel.compliance = std.length(velocity) / (wheel.sprungMass * TYRE_STIFFNESS);
    if (isDynamic(wheel.ground) && isAwake(wheel.ground)) wheel.split = 1 + sumOf(wheel.ground, Sum.riders);
    const side = std.cross(wheel.normal, wheel.forward);
    const inverseMasses = d.vec3f(
      inverseMassAlong(index, wheel.forward),
      inverseMassAlong(index, wheel.normal),
      inverseMassAlong(index, side),
    );
    // Locks may leave a direction with no response.
    wheel.inverseMasses = std.max(inverseMasses, d.vec3f(1e-4 / wheel.sprungMass));
  }
  if (Vehicles.$.vehicles[wheel.spec.vehicle].isNew !== 0) wheel.speed = std.dot(velocity, wheel.forward);
}

/** One vehicle, which writes only its own records. */
export const prepareVehicles = wideKernel((slot) => {
  'use gpu';
  const vehicle = Vehicles.$.vehicles[slot];
  const chassis = chassisOf(slot);
  const body = Core.$.bodies[chassis];
  vehicle.isActive = d.u32(canDrive(slot) && isAwake(chassis) && !hasFlag(body.flags, Flag.infiniteMass));
  if (vehicle.isActive === 0) return;
  vehicle.split = 1 + sumOf(chassis, Sum.riders);
  vehicle.inverseMass = freeAxes(body.traits) * (body.inverseMass * vehicle.split);
  vehicle.inverseInertia = inverseInertiaOf(chassis, vehicle.split);
  for (let index = vehicle.first; index < vehicle.first + vehicle.count; index++) prepareWheel(index, chassis);
  vehicle.isNew = 0;
});

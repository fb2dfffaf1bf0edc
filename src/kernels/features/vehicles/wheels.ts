/** Where wheels are on their chassis. */
import { d, std } from 'typegpu';
import { isPresent, slotOfId } from '../../core/bodies/flags.ts';
import { isDynamic } from '../../core/bodies/filter.ts';
import { rotate, rotationBy } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';
import { Vehicles } from './state.ts';

/** Turns a cylinder's axis to a wheel's, which is x. */
export const TO_AXLE = d.vec4f(0, 0, -Math.SQRT1_2, Math.SQRT1_2);

export function chassisOf(vehicle: number): number {
  'use gpu';
  return slotOfId(Vehicles.$.vehicles[vehicle].chassis);
}

/** Whether a slot has a vehicle, on a dynamic body that is enabled. */
export function canDrive(vehicle: number): boolean {
  'use gpu';
  const slot = chassisOf(vehicle);
  return Vehicles.$.vehicles[vehicle].chassis !== 0 && isDynamic(slot) && isPresent(Core.$.bodies[slot].flags);
}

/** A wheel's record outlives its vehicle, whose slot another may take. */
export function isFitted(index: number): boolean {
  'use gpu';
  const slot = Vehicles.$.wheels[index].spec.vehicle;
  const vehicle = Vehicles.$.vehicles[slot];
  return index >= vehicle.first && index < vehicle.first + vehicle.count && canDrive(slot);
}

/** Its rotation about the chassis' y. By Ackermann's rule, all wheels turn about one point: cot δ' = cot δ − x / z. */
export function steeringOf(index: number): d.v4f {
  'use gpu';
  const spec = Vehicles.$.wheels[index].spec;
  const angle = Vehicles.$.vehicles[spec.vehicle].controls.y * spec.maxSteering;
  const nominal = rotate(rotationBy(d.vec3f(0, angle, 0)), d.vec3f(0, 0, 1));
  const heading = std.normalize(d.vec2f(nominal.x, nominal.z - nominal.x * spec.ackermann));
  return std.normalize(d.vec4f(0, heading.x, 0, 1 + heading.y));
}

/** Sets vehicles' controls, and reports their wheels. */
import { d, std } from 'typegpu';
import { activate } from '../../core/bodies/activate.ts';
import { isPresent } from '../../core/bodies/flags.ts';
import { poseFrom, poseOf } from '../../core/bodies/frames.ts';
import { moved } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { compose, rotate, rotationBy } from '../../core/math/quaternion.ts';
import type { WorldPose } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { Edits } from '../edits/state.ts';
import { Control } from './constants.ts';
import { WheelReport } from './schemas.ts';
import { Vehicles } from './state.ts';
import { chassisOf, steeringOf } from './wheels.ts';

/** Wakes the chassis only if they change. */
export function setControls(slot: number, controls: d.v3f): void {
  'use gpu';
  const vehicle = Vehicles.$.vehicles[slot];
  if (std.allEq(vehicle.controls, controls)) return;
  vehicle.controls = d.vec3f(controls);
  activate(chassisOf(slot), Core.$.bodies[chassisOf(slot)].flags);
}

/** One of the host's changes, which are all for different vehicles. */
export const controlVehicles = kernel((at) => {
  'use gpu';
  const start = at * Control.words;
  const slot = Core.$.readSlots[start + Control.slot];
  const controls = d.vec3f(Vehicles.$.vehicles[slot].controls);
  for (let which = d.u32(0); which < 3; which++) {
    if (((Core.$.readSlots[start + Control.given] >>> which) & 1) !== 0)
      controls[which] = std.bitcast(d.u32, d.f32)(Core.$.readSlots[start + Control.values + which]);
  }
  setControls(slot, controls);
});

function extensionOf(index: number): number {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  return std.clamp(wheel.extension - wheel.rise, 0, wheel.spec.length);
}

function wheelPoseOf(index: number): WorldPose {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const pose = poseOf(chassisOf(wheel.spec.vehicle));
  const half = rotationBy(d.vec3f(wheel.angle / 2, 0, 0));
  const centre = moved(pose, rotate(pose.rotation, wheel.spec.position - d.vec3f(0, extensionOf(index), 0)));
  return poseFrom(centre, compose(compose(pose.rotation, steeringOf(index)), compose(half, half)));
}

/** One requested wheel: writes its own report. */
export const reportWheels = kernel((at) => {
  'use gpu';
  const index = Core.$.readSlots[at];
  const wheel = Vehicles.$.wheels[index];
  const isTouching = wheel.ground !== NONE && wheel.forces.y > 0;
  let ground = d.u32(0);
  if (isTouching) ground = Core.$.bodies[wheel.ground].id;
  Vehicles.$.wheelReports[at] = WheelReport({
    pose: wheelPoseOf(index),
    controls: Vehicles.$.vehicles[wheel.spec.vehicle].controls,
    load: wheel.forces.y * Core.$.params.massUnit,
    slip: std.select(d.vec2f(), wheel.slip, isTouching),
    ground,
    compression: wheel.spec.length - extensionOf(index),
    spin: wheel.speed / wheel.spec.radius,
  });
});

/** One requested wheel: writes its pose, as `writePoses` does a body's. */
export const writeWheelPoses = kernel((at) => {
  'use gpu';
  const index = Core.$.readSlots[at];
  const pose = wheelPoseOf(index);
  const isEnabled = isPresent(Core.$.bodies[chassisOf(Vehicles.$.wheels[index].spec.vehicle)].flags);
  Edits.$.poses[2 * at] = d.vec4f(pose.position, d.f32(isEnabled));
  Edits.$.poses[2 * at + 1] = d.vec4f(pose.rotation);
});

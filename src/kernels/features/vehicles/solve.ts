/**
 * Solves wheels in each substep, just before contacts, and warm-started as they are. A vehicle's wheels are taken in turn. A
 * body that several vehicles share is split among them, as in `graph/split.ts`, and gets their impulses as one sum.
 */
import { d, std } from 'typegpu';
import { addImpulse } from '../../core/bodies/impulses.ts';
import { impulseAt, velocityAt } from '../../core/bodies/points.ts';
import { NONE } from '../../core/constants.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { transform } from '../../core/math/symmetric.ts';
import { Core } from '../../core/state.ts';
import { bodySkipsSubstep, substepLengthOf } from '../../core/substeps.ts';
import { BUMP_STOP_RATE, MAX_WHEELSPIN, MIN_WHEEL_COSINE, WHEEL_MASS_SHARE } from '../../core/tolerances.ts';
import { addPush, claimPush, takePush } from '../pushes/sums.ts';
import { WheelPhase } from './constants.ts';
import { Vehicles } from './state.ts';
import { rimSpeed, Tyre, tyreImpulse } from './tyre.ts';
import { chassisOf } from './wheels.ts';

/** The chassis' velocity as its wheels change it, and the impulse that they have given it. */
const Chassis = d.struct({ velocity: d.vec3f, spin: d.vec3f, impulse: SpatialVector });
type Chassis = d.Infer<typeof Chassis>;

function push(chassis: d.ref<Chassis>, index: number, linear: d.v3f): void {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const vehicle = Vehicles.$.vehicles[wheel.spec.vehicle];
  const angular = std.cross(wheel.arm, linear);
  chassis.$.velocity += linear * vehicle.inverseMass;
  chassis.$.spin += transform(vehicle.inverseInertia.diagonal, vehicle.inverseInertia.offDiagonal, angular);
  chassis.$.impulse.linear += linear;
  chassis.$.impulse.angular += angular;
}

function shiftAt(slot: number, arm: d.v3f): d.v3f {
  'use gpu';
  return Core.$.motions[slot].shift + std.cross(Core.$.motions[slot].turn, arm);
}

/**
 * The impulse of a spring, a damper and a bump stop, along the normal, given the contact's speed without it. The damper is
 * implicit. So is the spring, by as much as a light ground needs, which leaves a car's own frequency exact.
 */
function suspensionImpulse(index: number, speed: number, step: number): number {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const cosine = std.max(std.dot(wheel.normal, wheel.up), MIN_WHEEL_COSINE);
  const shift = shiftAt(chassisOf(wheel.spec.vehicle), wheel.arm) - shiftAt(wheel.ground, wheel.groundArm);
  const gap = wheel.extension * cosine + std.dot(shift, wheel.normal);
  const compression = wheel.spec.length * cosine - gap;
  const inverseMass = wheel.inverseMasses.y;
  const scale = (wheel.sprungMass * step) / (cosine * cosine);
  const stiffness = wheel.spec.stiffness * scale;
  const damping = std.max(wheel.spec.damping * scale, stiffness * step * std.min(stiffness * step * inverseMass, 1));
  const sprung = std.select(
    0,
    (stiffness * compression - damping * speed) / (1 + damping * inverseMass),
    compression > 0,
  );
  const least = std.select(std.min(-gap, wheel.spec.radius) * BUMP_STOP_RATE, -gap / step, gap > 0);
  const impulse = std.max(std.max(sprung, (least - speed) / inverseMass), 0);
  wheel.rise = wheel.extension - (gap + (speed + impulse * inverseMass) * step) / cosine;
  return impulse;
}

/** The drive's torque is cut when the rim has outrun the ground by `MAX_WHEELSPIN`. */
function turnWheel(index: number, tyre: Tyre, impulse: number, groundSpeed: number, step: number): void {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const range = d.vec2f(
    std.min(wheel.speed, groundSpeed - MAX_WHEELSPIN),
    std.max(wheel.speed, groundSpeed + MAX_WHEELSPIN),
  );
  const speed = rimSpeed(tyre, impulse);
  wheel.speed = std.select(std.clamp(speed, range.x, range.y), speed, std.abs(speed) <= std.abs(wheel.speed));
  const angle = wheel.angle + (wheel.speed * step) / wheel.spec.radius;
  wheel.angle = angle - 2 * Math.PI * std.round(angle / (2 * Math.PI));
}

function solveWheel(chassis: d.ref<Chassis>, index: number, step: number): void {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const controls = Vehicles.$.vehicles[wheel.spec.vehicle].controls;
  const atRim = step / (wheel.spec.radius * Core.$.params.massUnit);
  const tyre = Tyre();
  tyre.mass = WHEEL_MASS_SHARE * wheel.sprungMass;
  tyre.momentum = tyre.mass * wheel.speed + controls.x * wheel.spec.maxTorque * atRim;
  tyre.brake = controls.z * wheel.spec.maxBrake * atRim;
  let impulse = d.vec2f();
  let groundSpeed = std.dot(chassis.$.velocity, wheel.forward);
  if (wheel.ground !== NONE) {
    const old = wheel.forces * step;
    const side = std.cross(wheel.normal, wheel.forward);
    const ground = velocityAt(wheel.ground, wheel.groundArm) + wheel.surfaceVelocity;
    let velocity = chassis.$.velocity + std.cross(chassis.$.spin, wheel.arm) - ground;
    const load = suspensionImpulse(index, std.dot(velocity, wheel.normal) - old.y * wheel.inverseMasses.y, step);
    push(chassis, index, wheel.normal * (load - old.y));
    velocity = chassis.$.velocity + std.cross(chassis.$.spin, wheel.arm) - ground;
    tyre.velocity =
      d.vec2f(std.dot(velocity, wheel.forward), std.dot(velocity, side)) - old.xz * wheel.inverseMasses.xz;
    tyre.inverseMasses = wheel.inverseMasses.xz + d.vec2f(wheel.compliance / step);
    tyre.brake += wheel.resistance * load;
    tyre.limit = wheel.friction * load;
    if (tyre.limit > 0) impulse = tyreImpulse(tyre);
    const traction = wheel.forward * (impulse.x - old.x) + side * (impulse.y - old.z);
    push(chassis, index, traction);
    if (wheel.split > 0) addPush(wheel.ground, impulseAt(wheel.groundArm, wheel.normal * (old.y - load) - traction));
    wheel.forces = d.vec3f(impulse.x, load, impulse.y) / step;
    wheel.slip = tyre.velocity + impulse * wheel.inverseMasses.xz;
    groundSpeed = wheel.slip.x;
  }
  turnWheel(index, tyre, impulse.x, groundSpeed, step);
  wheel.slip.x = groundSpeed - wheel.speed;
}

function warmWheel(chassis: d.ref<Chassis>, index: number, step: number): void {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  if (wheel.ground === NONE) return;
  const side = std.cross(wheel.normal, wheel.forward);
  const impulse = (wheel.forward * wheel.forces.x + wheel.normal * wheel.forces.y + side * wheel.forces.z) * step;
  push(chassis, index, impulse);
  if (wheel.split > 0) addPush(wheel.ground, impulseAt(wheel.groundArm, std.neg(impulse)));
}

/** One vehicle. It writes its chassis only if no wheel is on that, and other bodies only through their sums. */
export const solveVehicles = wideKernel((slot, phase) => {
  'use gpu';
  const vehicle = Vehicles.$.vehicles[slot];
  if (vehicle.isActive === 0 || bodySkipsSubstep(chassisOf(slot))) return;
  const motion = Core.$.motions[chassisOf(slot)];
  const chassis = d.ref(Chassis({ velocity: motion.velocity, spin: motion.spin, impulse: SpatialVector() }));
  const step = substepLengthOf(chassisOf(slot));
  for (let index = vehicle.first; index < vehicle.first + vehicle.count; index++) {
    if (phase === WheelPhase.warm) warmWheel(chassis, index, step);
    else solveWheel(chassis, index, step);
  }
  if (vehicle.split > 1) {
    addPush(chassisOf(slot), chassis.$.impulse);
  } else {
    motion.velocity = d.vec3f(chassis.$.velocity);
    motion.spin = d.vec3f(chassis.$.spin);
  }
});

/** One vehicle. The first to claim a body that wheels have pushed gives it the whole sum. */
export const applyWheelPushes = kernel((slot) => {
  'use gpu';
  const vehicle = Vehicles.$.vehicles[slot];
  if (vehicle.isActive === 0) return;
  for (let at = d.u32(0); at <= vehicle.count; at++) {
    let body = chassisOf(slot);
    if (at > 0) body = Vehicles.$.wheels[vehicle.first + at - 1].ground;
    if (body !== NONE && claimPush(body)) addImpulse(body, takePush(body));
  }
});

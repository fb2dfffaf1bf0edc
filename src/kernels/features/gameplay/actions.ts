/** How a user's kernel acts. Nothing takes effect until it has run for every body. */
import { tgpu, d, std } from 'typegpu';
import { isFiniteVector } from '../../core/bodies/faults.ts';
import { slotOfId } from '../../core/bodies/flags.ts';
import { between, locationAt, locationOf } from '../../core/bodies/locations.ts';
import { maxCounter, addToCounter } from '../../core/counters.ts';
import { orderedBits } from '../../core/math/ordered-bits.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { largest, squared } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { exists } from './accessors.ts';
import { TALLIES } from './constants.ts';
import { pushActor, isReplay, ownSlot, slotFor } from './invocation.ts';
import { Action } from './schemas.ts';
import { Gameplay } from './state.ts';

const action = tgpu.fn([d.vec3f]);
const actionAt = tgpu.fn([d.vec3f, d.vec3f]);

/** Adds to one of the world's 16 totals, which `readTallies` gives. */
export const addToTally = tgpu.fn([d.u32, d.i32])((tally, amount) => {
  'use gpu';
  if (tally < TALLIES && !isReplay.$) addToCounter(Gameplay.counters.tallies + tally, d.u32(amount));
});

/** Records an action, and returns whether to apply it. A non-finite vector is refused: it would spread by contact. */
function request(bit: number, v: d.v3f): boolean {
  'use gpu';
  if (isReplay.$) return false;
  if (!isFiniteVector(v)) {
    Gameplay.$.actors[ownSlot.$].actions |= d.u32(Action.refused);
    addToCounter(Gameplay.counters.refusedActions, 1);
    return false;
  }
  if (bit === Action.push && largest(std.abs(v)) === 0) return false;
  Gameplay.$.actors[ownSlot.$].actions |= d.u32(bit);
  return true;
}

/** At the centre of mass, throughout the step that comes next. */
export const applyForce = action((force) => {
  'use gpu';
  if (request(Action.push, force)) Gameplay.$.actors[ownSlot.$].load.linear += force / Core.$.params.massUnit;
});

export const applyTorque = action((torque) => {
  'use gpu';
  if (request(Action.push, torque)) Gameplay.$.actors[ownSlot.$].load.angular += torque / Core.$.params.massUnit;
});

export const applyImpulse = action((impulse) => {
  'use gpu';
  if (request(Action.push, impulse)) Gameplay.$.actors[ownSlot.$].impulse.linear += impulse / Core.$.params.massUnit;
});

function torqueAbout(slot: number, point: d.v3f, linear: d.v3f): d.v3f {
  'use gpu';
  return std.cross(between(locationOf(slot), locationAt(point)), linear);
}

/** At a point of the world. */
export const applyForceAt = actionAt((force, point) => {
  'use gpu';
  if (!request(Action.push, force) || !request(0, point)) return;
  applyForce(force);
  applyTorque(torqueAbout(ownSlot.$, point, force));
});

export const applyImpulseAt = actionAt((impulse, point) => {
  'use gpu';
  if (!request(Action.push, impulse) || !request(0, point)) return;
  applyImpulse(impulse);
  Gameplay.$.actors[ownSlot.$].impulse.angular += torqueAbout(ownSlot.$, point, impulse / Core.$.params.massUnit);
});

/** On any dynamic body, at a point of the world. */
export const applyImpulseTo = tgpu.fn([d.u32, d.vec3f, d.vec3f])((id, impulse, point) => {
  'use gpu';
  if (!request(0, impulse) || !request(0, point) || !exists(id) || squared(impulse) === 0) return;
  const linear = impulse / Core.$.params.massUnit;
  pushActor(slotFor(id), SpatialVector({ linear, angular: torqueAbout(slotFor(id), point, linear) }));
});

function requestPose(bit: number, position: d.v3f, rotation: d.v4f): void {
  'use gpu';
  const turn = std.normalize(rotation);
  if (request(bit, position + d.vec3f(squared(turn.xyz) + turn.w)))
    Gameplay.$.actors[ownSlot.$].newPose = Frame({ position, rotation: turn });
}

/** Puts the body there at once. Its velocity stays. */
export const setPose = tgpu.fn([d.vec3f, d.vec4f])((position, rotation) => {
  'use gpu';
  requestPose(Action.pose, position, rotation);
});

/** Takes a kinematic body there in the next step, pushing and carrying others. */
export const moveKinematic = tgpu.fn([d.vec3f, d.vec4f])((position, rotation) => {
  'use gpu';
  requestPose(Action.target, position, rotation);
});

/** Moves a kinematic body as a character, in the next step. */
export const moveCharacter = action((displacement) => {
  'use gpu';
  if (request(Action.walk, displacement)) Gameplay.$.actors[ownSlot.$].characterStride = d.vec3f(displacement);
});

/** For the character's moves from now on. */
export const setCrouch = tgpu.fn([d.f32])((metres) => {
  'use gpu';
  if (request(Action.crouch, d.vec3f(metres))) Gameplay.$.actors[ownSlot.$].characterCrouch = std.max(metres, 0);
});

/** Sets the controls of the vehicle whose chassis this body is. */
export const setVehicle = tgpu.fn([d.f32, d.f32, d.f32])((throttle, steering, brake) => {
  'use gpu';
  const controls = d.vec3f(throttle, steering, brake);
  if (request(Action.drive, controls))
    Gameplay.$.actors[ownSlot.$].vehicleControls = std.clamp(controls, d.vec3f(-1, -1, 0), d.vec3f(1));
});

function commandMotor(joint: number, word: number, value: number): void {
  'use gpu';
  if (!request(0, d.vec3f(value)) || slotOfId(joint) >= Core.$.params.jointCount) return;
  const command = Gameplay.$.actors[slotOfId(joint)].motorCommand;
  std.atomicMax(command[0], joint);
  std.atomicMax(command[word], orderedBits(value));
}

/** Runs a joint's motor at a speed, for the next step. If several bodies ask, the greatest counts. */
export const setMotorVelocity = tgpu.fn([d.u32, d.f32])((joint, speed) => {
  'use gpu';
  commandMotor(joint, 1, speed);
});

/** The same, toward a position. */
export const setMotorPosition = tgpu.fn([d.u32, d.f32])((joint, position) => {
  'use gpu';
  commandMotor(joint, 2, position);
});

export const setVelocity = action((velocity) => {
  'use gpu';
  if (request(Action.velocity, velocity)) Gameplay.$.actors[ownSlot.$].newVelocity.linear = d.vec3f(velocity);
});

export const setAngularVelocity = action((spin) => {
  'use gpu';
  if (request(Action.spin, spin)) Gameplay.$.actors[ownSlot.$].newVelocity.angular = d.vec3f(spin);
});

/** Enables a disabled body of the kernel's `spawns`, with its data cleared. Of several calls, the last counts. */
export const spawn = tgpu.fn([d.vec3f, d.vec4f, d.vec3f])((position, rotation, velocity) => {
  'use gpu';
  const turn = std.normalize(rotation);
  if (!request(Action.spawn, position + velocity + d.vec3f(squared(turn.xyz) + turn.w))) return;
  Gameplay.$.actors[ownSlot.$].spawnPose = Frame({ position, rotation: turn });
  Gameplay.$.actors[ownSlot.$].spawnVelocity = d.vec3f(velocity);
  maxCounter(Gameplay.counters.anySpawn, 1);
});

/** Disables the kernel's own body, which can then be spawned again. */
export const remove = tgpu.fn([])(() => {
  'use gpu';
  request(Action.remove, d.vec3f());
});

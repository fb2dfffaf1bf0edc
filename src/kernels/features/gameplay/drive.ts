/** Hands what a user's kernel has asked of characters, vehicles and motors to them. */
import { d, std } from 'typegpu';
import { hasFlag, slotOfId } from '../../core/bodies/flags.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { fromOrderedBits } from '../../core/math/ordered-bits.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Core } from '../../core/state.ts';
import { JointKind } from '../../dynamics/joints/constants.ts';
import { Joints } from '../../dynamics/joints/state.ts';
import { request } from '../characters/apply.ts';
import { Characters } from '../characters/state.ts';
import { setControls } from '../vehicles/access.ts';
import { Vehicles } from '../vehicles/state.ts';
import { chassisOf } from '../vehicles/wheels.ts';
import { pushActor } from './invocation.ts';
import { Action } from './schemas.ts';
import { Gameplay } from './state.ts';

/** One character, which writes only its own record and body. */
export const driveCharacters = kernel((index) => {
  'use gpu';
  const asked = Characters.$.characters[index].asked;
  if (asked.id === 0) return;
  const actor = Gameplay.$.actors[slotOfId(asked.id)];
  if (hasFlag(actor.actions, Action.crouch)) asked.crouch = actor.characterCrouch;
  if (!hasFlag(actor.actions, Action.walk)) return;
  asked.displacement = d.vec3f(actor.characterStride);
  request(index);
});

/** One vehicle, which writes only its own record and chassis. */
export const driveVehicles = kernel((slot) => {
  'use gpu';
  const actor = Gameplay.$.actors[chassisOf(slot)];
  if (Vehicles.$.vehicles[slot].chassis !== 0 && hasFlag(actor.actions, Action.drive))
    setControls(slot, actor.vehicleControls);
});

/** One joint: takes its own command. If that is not the same as the last step's, it wakes its bodies with an empty push. */
export const driveMotors = kernel((index) => {
  'use gpu';
  const words = Gameplay.$.actors[index].motorCommand;
  const given = d.vec3u(std.atomicLoad(words[0]), std.atomicLoad(words[1]), std.atomicLoad(words[2]));
  if (given.x === 0) return;
  for (let word = 0; word < 3; word++) std.atomicStore(words[word], 0);
  const spec = Joints.$.jointSpecs[index];
  if (spec.id !== given.x || spec.kind === JointKind.none || spec.kind === JointKind.gear) return;
  const joint = Joints.$.joints[index];
  const command = std.select(
    d.vec2f(fromOrderedBits(given.y), fromOrderedBits(given.z)),
    d.vec2f(FAR),
    std.eq(given.yz, d.vec2u()),
  );
  const step = counter(Core.counters.steps);
  if (joint.commandedStep < step || !std.allEq(joint.command, command)) {
    pushActor(spec.b, SpatialVector());
    if (spec.a !== NONE) pushActor(spec.a, SpatialVector());
  }
  joint.command = d.vec2f(command);
  joint.commandedStep = step + 1;
});

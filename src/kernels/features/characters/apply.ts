/** Takes characters' requests, and turns the moves that they find into velocities and into forces on other bodies. */
import { d, std } from 'typegpu';
import { activate } from '../../core/bodies/activate.ts';
import { isAwake, isDynamic } from '../../core/bodies/filter.ts';
import { hasFlag, slotOfId } from '../../core/bodies/flags.ts';
import { poseOf } from '../../core/bodies/frames.ts';
import { addLoad } from '../../core/bodies/impulses.ts';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { impulseAt, inverseMassAt, velocityAt } from '../../core/bodies/points.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { directionOr, flattened, squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { CHARACTER_TRACTION } from '../../core/tolerances.ts';
import { addPush, addSum, claimPush, Sum, sumOf, takePush, takeSum } from '../pushes/sums.ts';
import { MoveAction, MoveState } from './constants.ts';
import { setCrouch } from './crouch.ts';
import { isInState, upward } from './mover.ts';
import { Character, Move, type Obstacle } from './schemas.ts';
import { Characters } from './state.ts';

/** Asks for the move that a record has. A move that was found, and not made, is forgotten. */
export function request(index: number): void {
  'use gpu';
  const character = Characters.$.characters[index];
  const slot = slotOfId(character.asked.id);
  if (Core.$.bodies[slot].id !== character.asked.id) return;
  character.state = MoveState.requested;
  Core.$.bodies[slot].flags |= Flag.character;
  setCrouch(slot, character.crouched);
  maxCounter(Characters.counters.movingCharacters, index + 1);
}

/** One of the host's moves, which are all for different characters. */
export const requestMoves = kernel((at) => {
  'use gpu';
  const given = Characters.$.moves[at];
  if (hasFlag(given.actions, MoveAction.clear)) Characters.$.characters[given.index] = Character();
  Characters.$.characters[given.index].asked = Move(given);
  if (hasFlag(given.actions, MoveAction.request)) request(given.index);
});

/** Whether an obstacle is a dynamic body that is still there. */
function isMovable(obstacle: Obstacle): boolean {
  'use gpu';
  const slot = slotOfId(obstacle.id);
  return obstacle.id !== 0 && Core.$.bodies[slot].id === obstacle.id && isDynamic(slot);
}

function armTo(index: number, obstacle: Obstacle): d.v3f {
  'use gpu';
  return between(locationOf(slotOfId(obstacle.id)), Characters.$.characters[index].origin) + obstacle.point;
}

/** Brings what it walks into up to its own speed, with no more force in all than its feet can give. */
function pushObstacles(index: number): void {
  'use gpu';
  const character = Characters.$.characters[index];
  const step = Core.$.params.wholeStep;
  const velocity = character.asked.displacement / step + character.drift + character.groundVelocity;
  let left = character.asked.mass * CHARACTER_TRACTION * step;
  let last = d.u32(0);
  for (let at = d.u32(0); at < character.obstacleCount; at++) {
    const obstacle = character.obstacles[at];
    if (!isMovable(obstacle) || obstacle.id === character.ground.id || obstacle.id === last) continue;
    last = obstacle.id;
    const slot = slotOfId(obstacle.id);
    const direction = std.neg(directionOr(flattened(obstacle.normal, upward()), d.vec3f()));
    const arm = armTo(index, obstacle);
    const closing = std.dot(velocity - velocityAt(slot, arm), direction);
    const impulse = std.min(closing / std.max(inverseMassAt(slot, arm, direction), TINY), left);
    if (impulse <= 0) continue;
    left -= impulse;
    addPush(slot, impulseAt(arm, direction * impulse));
    addSum(slot, Sum.wakes, d.f32(1));
  }
}

/** One character. It writes its own body, and reads only dynamic ones, whose sums are atomic. */
export const applyMoves = kernel((index) => {
  'use gpu';
  if (!isInState(index, MoveState.found)) return;
  const character = Characters.$.characters[index];
  const slot = slotOfId(character.asked.id);
  const body = Core.$.bodies[slot];
  const motion = Core.$.motions[slot];
  const before = body.flags;
  const step = Core.$.params.wholeStep;
  setCrouch(slot, character.crouched);
  // A turn that `moveKinematic` has asked for is kept.
  motion.spin =
    std.select(d.vec3f(), motion.spin, hasFlag(before, Flag.hasTarget)) + upward() * (character.turn / step);
  motion.velocity = character.offset / step;
  body.flags = (body.flags & ~d.u32(Flag.reachedTarget)) | Flag.character;
  if (squared(motion.velocity) + squared(motion.spin) > 0 || hasFlag(body.flags, Flag.pairsInvalid | Flag.awake)) {
    body.flags |= Flag.hasTarget;
    activate(slot, before);
  }
  pushObstacles(index);
  const ground = slotOfId(character.ground.id);
  if (isMovable(character.ground)) addSum(ground, Sum.riders, character.asked.mass * Core.$.bodies[ground].inverseMass);
});

/**
 * One character: bears on dynamic ground with F = m (g + a), where a is how fast the ground rose in the last step. Taken as it
 * is, that would throw a light plank about. So F moves toward it by a share that makes the step implicit, for all the riders.
 */
export const weighCharacters = kernel((index) => {
  'use gpu';
  if (!isInState(index, MoveState.found)) return;
  const character = Characters.$.characters[index];
  if (!isMovable(character.ground)) {
    character.bearer = 0;
    return;
  }
  const slot = slotOfId(character.ground.id);
  const step = Core.$.params.wholeStep;
  const up = upward();
  const arm = armTo(index, character.ground);
  const speed = std.dot(velocityAt(slot, arm), up);
  const isNew = character.bearer !== character.ground.id;
  const weight = std.select(character.weight, 0, isNew);
  const acceleration = std.length(Core.$.params.gravity) + std.select((speed - character.bearerSpeed) / step, 0, isNew);
  const load = (sumOf(slot, Sum.riders) * inverseMassAt(slot, arm, up)) / Core.$.bodies[slot].inverseMass;
  character.weight = std.max(weight + (character.asked.mass * acceleration - weight) / (1 + load), 0);
  character.bearer = character.ground.id;
  character.bearerSpeed = speed;
  addPush(slot, impulseAt(arm, up * (-character.weight * step)));
  if (character.asked.mass > 0 && (isNew || squared(flattened(character.asked.displacement, up)) > TINY))
    addSum(slot, Sum.wakes, d.f32(1));
});

/** A body may sleep under characters that stand still. */
function loadBody(slot: number): void {
  'use gpu';
  if (!claimPush(slot)) return;
  const impulse = takePush(slot);
  takeSum(slot, Sum.riders);
  if (takeSum(slot, Sum.wakes) > 0) activate(slot, Core.$.bodies[slot].flags);
  if (isAwake(slot)) addLoad(slot, plusScaled(SpatialVector(), impulse, 1 / Core.$.params.wholeStep));
}

/** One character: ends its move. The first to claim a body that has been pushed gives it the whole sum, as a force. */
export const finishMoves = kernel((index) => {
  'use gpu';
  const character = Characters.$.characters[index];
  if (isInState(index, MoveState.found)) {
    for (let at = d.u32(0); at <= character.obstacleCount; at++) {
      let id = character.ground.id;
      if (at > 0) id = character.obstacles[at - 1].id;
      if (id !== 0) loadBody(slotOfId(id));
    }
  }
  character.state = MoveState.idle;
});

/** One requested body, given with its record or `NONE`: writes its own report, with where it is once a move it has found is made. */
export const reportCharacters = kernel((at) => {
  'use gpu';
  const index = Core.$.readSlots[2 * at + 1];
  const report = Characters.$.characterReports[at];
  report.character = Character();
  if (index !== NONE) report.character = Character(Characters.$.characters[index]);
  const offset = std.select(d.vec3f(), report.character.offset, report.character.state === MoveState.found);
  report.position = moved(poseOf(Core.$.readSlots[2 * at]), offset);
});

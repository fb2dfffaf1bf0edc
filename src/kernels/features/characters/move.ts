/**
 * A kinematic character controller: collide and slide, on shape casts. It is nearest to Fauerby, "Improved Collision
 * Detection and Response", 2003, and steps up as Quake's does: a blocked walk is tried again from higher, and the one that
 * gets further is kept.
 *
 * At a hit with normal n, the remaining motion m becomes m - (m·n) n. On a walkable slope it becomes
 * m - up (m·n) / (up·n), which keeps the level speed. Calls are inlined and a cast is large, so a move is one loop, in which
 * each phase handles its cast's result and chooses the next.
 */
import { d, std } from 'typegpu';
import { hasFlag, slotOfId } from '../../core/bodies/flags.ts';
import { between, locationOf, offsetBetween } from '../../core/bodies/locations.ts';
import { velocityAt } from '../../core/bodies/points.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate, rotationBy } from '../../core/math/quaternion.ts';
import { directionOr, flattened, squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { CHARACTER_SKIN, CHARACTER_TRACTION, MIN_CHARACTER_MOTION, MIN_STEP_GAIN } from '../../core/tolerances.ts';
import { surfaceVelocityOf } from '../../dynamics/contacts/surfaces.ts';
import { MAX_OBSTACLES, MoveState } from './constants.ts';
import { canCrouch } from './crouch.ts';
import { Hit, isInState, Mover, Phase, upward } from './mover.ts';
import { Obstacle } from './schemas.ts';
import { sense } from './sense.ts';
import { Characters } from './state.ts';

const SKIN = CHARACTER_SKIN;
const MAX_SLIDES = 4;

function enter(mover: d.ref<Mover>, phase: number, motion: d.v3f): void {
  'use gpu';
  mover.$.phase = d.u32(phase);
  mover.$.round = 0;
  mover.$.motion = std.select(motion, d.vec3f(), squared(motion) < MIN_CHARACTER_MOTION * MIN_CHARACTER_MOTION);
  mover.$.wanted = d.vec3f(motion);
}

function obstacleOf(hit: Hit): Obstacle {
  'use gpu';
  const id = Core.$.bodies[Core.$.bodies[hit.slot].owner].id;
  return Obstacle({ point: hit.point, id, normal: hit.normal, child: std.select(hit.child, 0, hit.child === NONE) });
}

function noteObstacle(mover: Mover): void {
  'use gpu';
  const character = Characters.$.characters[mover.index];
  if (character.obstacleCount === MAX_OBSTACLES) return;
  character.obstacles[character.obstacleCount] = obstacleOf(mover.hit);
  character.obstacleCount++;
}

/** Goes as far along its motion as it can. */
function proceed(mover: d.ref<Mover>): void {
  'use gpu';
  let offset = d.vec3f(mover.$.motion);
  if (mover.$.hit.slot !== NONE) offset = std.normalize(offset) * std.max(mover.$.hit.free, 0);
  mover.$.position += offset;
  mover.$.motion -= offset;
  mover.$.round++;
}

/** Walks up slopes, and slides along anything steeper as along an upright wall. Gives whether there is more to do. */
function slide(mover: d.ref<Mover>): boolean {
  'use gpu';
  proceed(mover);
  if (mover.$.hit.slot === NONE) return false;
  const normal = d.vec3f(mover.$.hit.normal);
  const up = d.vec3f(mover.$.up);
  const wall = flattened(normal, up);
  if (mover.$.hit.isGround) {
    mover.$.motion -= up * (std.dot(mover.$.motion, normal) / std.dot(up, normal));
  } else {
    noteObstacle(mover.$);
    if (squared(wall) > 0.01) mover.$.motion = flattened(flattened(mover.$.motion, up), std.normalize(wall));
    else mover.$.motion = flattened(mover.$.motion, normal);
    mover.$.isBlocked = true;
  }
  return (
    mover.$.round < MAX_SLIDES && std.dot(mover.$.motion, mover.$.wanted) > MIN_STEP_GAIN * squared(mover.$.wanted)
  );
}

/** The move's level part, with the drift. */
function strideOf(mover: Mover): d.v3f {
  'use gpu';
  const character = Characters.$.characters[mover.index];
  return flattened(character.asked.displacement + character.drift * Core.$.params.wholeStep, mover.up);
}

function riseOf(mover: Mover): number {
  'use gpu';
  return std.dot(Characters.$.characters[mover.index].asked.displacement, mover.up);
}

function snapOf(mover: Mover): number {
  'use gpu';
  return std.max(
    std.select(0, Characters.$.characters[mover.index].asked.snapDistance, mover.startGround.isGround),
    SKIN,
  );
}

function beginFalling(mover: d.ref<Mover>): void {
  'use gpu';
  const rise = riseOf(mover.$);
  if (rise > 0) enter(mover, Phase.fall, mover.$.up * rise);
  else enter(mover, Phase.settle, mover.$.up * (rise - snapOf(mover.$)));
}

/** Follows the platform or the conveyor that it began on, and turns with it. */
function beginCarrying(mover: d.ref<Mover>): void {
  'use gpu';
  const ground = Hit(mover.$.startGround);
  enter(mover, Phase.done, d.vec3f());
  if (!ground.isGround) return;
  const owner = Core.$.bodies[ground.slot].owner;
  const step = Core.$.params.wholeStep;
  const turn = Core.$.motions[owner].spin * step;
  // A boat's roll does not tilt the character, so its feet are what follow.
  const foot = mover.$.position + mover.$.up * std.dot(ground.point - mover.$.walkStart, mover.$.up);
  const arm = offsetBetween(owner, mover.$.slot) + foot;
  const velocity = Core.$.motions[owner].velocity + flattened(surfaceVelocityOf(ground.slot), ground.normal);
  Characters.$.characters[mover.$.index].turn = std.dot(turn, mover.$.up);
  const carried = velocity * step + (rotate(rotationBy(turn), arm) - arm);
  if (squared(carried) > 0) enter(mover, Phase.carry, carried);
}

/** Takes its hit as the ground. That may have risen into its skin, which is then made whole. */
function land(mover: d.ref<Mover>): void {
  'use gpu';
  const character = Characters.$.characters[mover.$.index];
  const hit = Hit(mover.$.hit);
  const owner = Core.$.bodies[hit.slot].owner;
  mover.$.position -= mover.$.up * std.max(hit.free, -SKIN);
  character.ground = obstacleOf(hit);
  character.groundPart = hit.slot;
  character.groundVelocity =
    velocityAt(owner, offsetBetween(owner, mover.$.slot) + hit.point) +
    flattened(surfaceVelocityOf(hit.slot), hit.normal);
  beginCarrying(mover);
}

/** Moves out of static and kinematic bodies. The solver pushes dynamic ones out of the way. */
function afterOverlap(mover: d.ref<Mover>): void {
  'use gpu';
  const character = Characters.$.characters[mover.$.index];
  const hit = Hit(mover.$.hit);
  if (hit.slot !== NONE) {
    const isMutual = hasFlag(Core.$.bodies[Core.$.bodies[hit.slot].owner].flags, Flag.character);
    mover.$.position += hit.normal * ((SKIN - hit.free) * std.select(1, 0.5, isMutual));
    mover.$.round++;
    if (mover.$.round < MAX_SLIDES && !isMutual) return;
  }
  character.drift += mover.$.knock;
  character.passing = 0;
  if (mover.$.isPassing) character.passing = Core.$.bodies[mover.$.crossed].id;
  enter(mover, Phase.stand, mover.$.up * (character.crouched - std.min(character.asked.crouch, character.crouched)));
}

function beginWalking(mover: d.ref<Mover>): void {
  'use gpu';
  mover.$.walkStart = d.vec3f(mover.$.position);
  enter(mover, Phase.walk, strideOf(mover.$));
}

function afterStanding(mover: d.ref<Mover>): void {
  'use gpu';
  const character = Characters.$.characters[mover.$.index];
  if (mover.$.hit.slot === NONE && character.asked.crouch < character.crouched) {
    mover.$.growth += character.crouched - character.asked.crouch;
    character.crouched = character.asked.crouch;
  }
  if (mover.$.startGround.isGround && squared(mover.$.position) === 0) beginWalking(mover);
  else enter(mover, Phase.probe, mover.$.up * -SKIN);
}

function afterWalking(mover: d.ref<Mover>): void {
  'use gpu';
  if (slide(mover)) return;
  const character = Characters.$.characters[mover.$.index];
  if (!mover.$.isBlocked || !mover.$.startGround.isGround || character.asked.stepHeight === 0) {
    beginFalling(mover);
    return;
  }
  mover.$.walkEnd = d.vec3f(mover.$.position);
  mover.$.walkObstacles = character.obstacleCount;
  mover.$.position = d.vec3f(mover.$.walkStart);
  enter(mover, Phase.lift, mover.$.up * character.asked.stepHeight);
}

function keepWalk(mover: d.ref<Mover>): void {
  'use gpu';
  mover.$.position = d.vec3f(mover.$.walkEnd);
  Characters.$.characters[mover.$.index].obstacleCount = mover.$.walkObstacles;
  beginFalling(mover);
}

function afterStriding(mover: d.ref<Mover>): void {
  'use gpu';
  if (slide(mover)) return;
  const wanted = d.vec3f(mover.$.wanted);
  const height = std.dot(mover.$.position - mover.$.walkStart, mover.$.up);
  if (std.dot(mover.$.position - mover.$.walkEnd, wanted) <= MIN_STEP_GAIN * squared(wanted)) keepWalk(mover);
  else enter(mover, Phase.drop, mover.$.up * -(height + snapOf(mover.$)));
}

/** Keeps the stride if it comes down on ground no more than a step higher. */
function afterDropping(mover: d.ref<Mover>): void {
  'use gpu';
  const character = Characters.$.characters[mover.$.index];
  const climb = std.dot(mover.$.hit.point - mover.$.startGround.point, mover.$.up);
  if (!mover.$.hit.isGround || climb > character.asked.stepHeight + SKIN / 10) {
    keepWalk(mover);
    return;
  }
  proceed(mover);
  character.obstacleCount -= mover.$.walkObstacles;
  for (let at = d.u32(0); at < character.obstacleCount; at++)
    character.obstacles[at] = Obstacle(character.obstacles[at + mover.$.walkObstacles]);
  beginFalling(mover);
}

/** Rises or falls, and slips off what is too steep to stand on. `wanted` keeps the last normal, for a crease. */
function afterFalling(mover: d.ref<Mover>): void {
  'use gpu';
  const hit = Hit(mover.$.hit);
  proceed(mover);
  if (hit.slot !== NONE && !hit.isGround) {
    noteObstacle(mover.$);
    let motion = flattened(mover.$.motion, hit.normal);
    if (mover.$.round > 1 && std.dot(motion, mover.$.wanted) < 0) {
      const crease = directionOr(std.cross(mover.$.wanted, hit.normal), d.vec3f());
      motion = crease * std.dot(crease, motion);
    }
    mover.$.motion = d.vec3f(motion);
    mover.$.wanted = d.vec3f(hit.normal);
    if (mover.$.round < MAX_SLIDES && squared(motion) > MIN_CHARACTER_MOTION * MIN_CHARACTER_MOTION) return;
  }
  if (riseOf(mover.$) > 0) beginCarrying(mover);
  else enter(mover, Phase.snap, mover.$.up * -snapOf(mover.$));
}

function afterCast(mover: d.ref<Mover>): void {
  'use gpu';
  const phase = mover.$.phase;
  if (phase === Phase.overlap) afterOverlap(mover);
  else if (phase === Phase.stand) afterStanding(mover);
  else if (phase === Phase.walk) afterWalking(mover);
  else if (phase === Phase.stride) afterStriding(mover);
  else if (phase === Phase.drop) afterDropping(mover);
  else if (phase === Phase.fall) afterFalling(mover);
  else if (phase === Phase.probe) {
    mover.$.startGround = Hit(mover.$.hit);
    beginWalking(mover);
  } else if (phase === Phase.lift) {
    proceed(mover);
    enter(mover, Phase.stride, strideOf(mover.$));
  } else if (phase === Phase.carry) {
    if (!slide(mover)) enter(mover, Phase.done, d.vec3f());
  } else if (mover.$.hit.isGround) land(mover);
  else if (phase === Phase.snap) beginCarrying(mover);
  else if (mover.$.hit.slot !== NONE) enter(mover, Phase.fall, mover.$.up * riseOf(mover.$));
  else {
    mover.$.position += mover.$.up * riseOf(mover.$);
    beginCarrying(mover);
  }
}

/** A blow's drift stops at what the character runs into, and is braked by its feet. */
function slowDrift(index: number): void {
  'use gpu';
  const character = Characters.$.characters[index];
  for (let at = d.u32(0); at < character.obstacleCount; at++) {
    const normal = directionOr(flattened(character.obstacles[at].normal, upward()), d.vec3f());
    character.drift -= normal * std.min(std.dot(character.drift, normal), 0);
  }
  const braking = std.select(0, CHARACTER_TRACTION * Core.$.params.wholeStep, character.ground.id !== 0);
  character.drift *= std.max(1 - braking / std.max(std.length(character.drift), TINY), 0);
}

/** Saves a cast: if its last move ended here, on a static body that has not been edited since, it is still on that. */
function recallGround(mover: d.ref<Mover>): void {
  'use gpu';
  const character = Characters.$.characters[mover.$.index];
  const ground = Core.$.bodies[character.groundPart];
  const flags = Core.$.bodies[ground.owner].flags;
  const travel = between(character.origin, locationOf(mover.$.slot));
  if (character.ground.id === 0 || ground.id !== character.ground.id) return;
  if (
    (flags & (Flag.static | Flag.awake | Flag.disabled)) !== Flag.static ||
    std.distance(travel, character.offset) > SKIN / 100
  )
    return;
  mover.$.startGround.point = character.ground.point - travel;
  mover.$.startGround.slot = character.groundPart;
  mover.$.startGround.normal = d.vec3f(character.ground.normal);
  mover.$.startGround.isGround = true;
}

/** One character, counted from `first`: finds its move. It reads the world, and writes only its own record. */
export const moveCharacters = kernel((at, first) => {
  'use gpu';
  const index = first + at;
  if (!isInState(index, MoveState.requested)) return;
  const character = Characters.$.characters[index];
  const mover = d.ref(Mover());
  mover.$.index = index;
  mover.$.slot = slotOfId(character.asked.id);
  mover.$.up = upward();
  mover.$.crossed = NONE;
  if (!canCrouch(mover.$.slot)) character.crouched = 0;
  mover.$.growth = std.min(character.crouched - character.asked.crouch, 0) * d.f32(canCrouch(mover.$.slot));
  character.crouched -= mover.$.growth;
  recallGround(mover);
  character.origin = locationOf(mover.$.slot);
  character.ground = Obstacle();
  character.obstacleCount = 0;
  character.turn = 0;
  while (mover.$.phase !== Phase.done) {
    sense(mover);
    afterCast(mover);
  }
  if (character.ground.id === 0) character.groundVelocity = d.vec3f();
  character.offset = d.vec3f(mover.$.position);
  character.state = MoveState.found;
  slowDrift(index);
});

/** What a character's shape meets: along a cast, or around it. */
import { d, std } from 'typegpu';
import { CollisionInput } from '../../collide/narrowphase/input.ts';
import { isSensor } from '../../core/bodies/filter.ts';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { poseFrom } from '../../core/bodies/frames.ts';
import { locationOf, moved, offsetBetween, roundingAt } from '../../core/bodies/locations.ts';
import { isSolidAt, landingDepthFor, oneWayOf } from '../../core/bodies/one-way.ts';
import { inverseMassAt, velocityAt } from '../../core/bodies/points.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { rotate, unrotate } from '../../core/math/quaternion.ts';
import { directionOr, flattened, squared, TINY } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { CHARACTER_SKIN, MIN_CHARACTER_APPROACH, ONE_WAY_COSINE, ONE_WAY_LEVEL_SHARE } from '../../core/tolerances.ts';
import { isAtInnerEdge } from '../../queries/advance.ts';
import { walkGridWith } from '../../queries/index-grid.ts';
import { castingFor, Probe, surfaceNormalAt, sweepFor, walkShapesWith } from '../../queries/shape-walk.ts';
import { sweepOf } from '../../queries/sweep.ts';
import { isCompound } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import { spineOf } from './crouch.ts';
import { Hit, Phase, type Mover } from './mover.ts';
import { Characters } from './state.ts';

const SKIN = CHARACTER_SKIN;
const cast = castingFor<Mover>();

function isCharacter(slot: number): boolean {
  'use gpu';
  const flags = Core.$.bodies[Core.$.bodies[slot].owner].flags;
  return hasFlag(flags, Flag.character) && hasFlag(flags, Flag.kinematic);
}

function isLevel(phase: number): boolean {
  'use gpu';
  return phase === Phase.walk || phase === Phase.stride;
}

/** What carries it, and other characters, move with it. */
function blocks(mover: d.ref<Mover>, slot: number): boolean {
  'use gpu';
  const own = Core.$.bodies[mover.$.part];
  const other = Core.$.bodies[slot];
  if (
    other.owner === mover.$.slot ||
    isSensor(slot) ||
    (own.group & other.mask) === 0 ||
    (other.group & own.mask) === 0
  )
    return false;
  if (
    mover.$.phase === Phase.carry &&
    (other.owner === Core.$.bodies[mover.$.startGround.slot].owner || isCharacter(slot))
  )
    return false;
  return hasFlag(other.flags, Characters.$.characters[mover.$.index].asked.types);
}

/** Keeps the hit of least rank. Ties go by slot and child, so that the order of visits does not matter. */
function consider(mover: d.ref<Mover>, hit: Hit): void {
  'use gpu';
  const best = mover.$.hit;
  const isEarlier = hit.slot < best.slot || (hit.slot === best.slot && hit.child < best.child);
  if (hit.rank < best.rank || (hit.rank === best.rank && isEarlier)) mover.$.hit = Hit(hit);
}

function velocityOfHit(mover: Mover, hit: Hit): d.v3f {
  'use gpu';
  const owner = Core.$.bodies[hit.slot].owner;
  return velocityAt(owner, offsetBetween(owner, mover.slot) + hit.point);
}

/** The character's part of an inelastic collision with a dynamic body. The solver then gives that body its own part. */
function takeBlow(mover: d.ref<Mover>, hit: Hit): void {
  'use gpu';
  const character = Characters.$.characters[mover.$.index];
  const level = flattened(hit.normal, mover.$.up);
  if (squared(level) < 0.5 || character.asked.mass === 0) return;
  const away = std.normalize(level);
  const step = Core.$.params.wholeStep;
  const retreat = std.max(std.dot(character.asked.displacement, away), 0) + std.max(hit.free, 0);
  const closing =
    std.dot(velocityOfHit(mover.$, hit) - character.drift - character.groundVelocity, away) - retreat / step;
  const owner = Core.$.bodies[hit.slot].owner;
  const inverseMass = inverseMassAt(owner, offsetBetween(owner, mover.$.slot) + hit.point, away);
  const knock = away * (std.max(closing, 0) / (1 + character.asked.mass * inverseMass));
  const size = squared(knock);
  const best = squared(mover.$.knock);
  if (size > best || (size === best && std.dot(knock - mover.$.knock, d.vec3f(1, 2, 4)) > 0))
    mover.$.knock = d.vec3f(knock);
}

/**
 * Whether a one-sided surface, which is solid toward `side`, pushes out a character that overlaps it. It does so by as much as
 * it has risen, and a culled mesh does in full unless the character came from behind. Otherwise the character is crossing it.
 */
function liftsOut(mover: d.ref<Mover>, hit: Hit, side: d.v3f, isMesh: boolean): boolean {
  'use gpu';
  const owner = Core.$.bodies[hit.slot].owner;
  const cosine = std.dot(hit.normal, side);
  const rise = std.max(std.dot(velocityOfHit(mover.$, hit), hit.normal), 0) * Core.$.params.wholeStep;
  const wasPassing = Characters.$.characters[mover.$.index].passing === Core.$.bodies[owner].id;
  const isInFront = std.dot(mover.$.partOffset - hit.point, side) > 0;
  if (cosine > ONE_WAY_COSINE && -hit.free <= SKIN / 2 + rise) return true;
  if (isMesh && isInFront && !wasPassing) return cosine > ONE_WAY_COSINE;
  const height = std.dot(hit.point, side);
  if (owner < mover.$.crossed || (owner === mover.$.crossed && height < mover.$.crossing)) {
    mover.$.crossed = owner;
    mover.$.crossing = height;
    mover.$.isPassing = isMesh;
  }
  return false;
}

/** Whether a one-sided surface stops a cast. What the character is crossing does not, but for its lower levels. */
function isLanding(mover: Mover, hit: Hit, side: d.v3f, gap: number): boolean {
  'use gpu';
  const level = ONE_WAY_LEVEL_SHARE * Core.$.bodies[mover.slot].radius;
  const isCrossed =
    Core.$.bodies[hit.slot].owner === mover.crossed && std.dot(hit.point, side) > mover.crossing - level;
  return !isCrossed && isSolidAt(side, hit.normal) && gap > -landingDepthFor(mover.probe.radius);
}

function meet(mover: d.ref<Mover>, given: CollisionInput): void {
  'use gpu';
  const slot = mover.$.probe.other;
  const other = Core.$.bodies[slot];
  const isTriangle = given.b.kind === Kind.triangle;
  const isDynamic = hasFlag(other.flags, Flag.dynamic);
  const isAround = mover.$.phase === Phase.overlap;
  const step = Core.$.params.wholeStep;
  // Two characters move at once. Each keeps to its own side of the plane that was midway between them, so they cannot meet.
  const isShared = isLevel(mover.$.phase) && isCharacter(slot);
  const input = d.ref(CollisionInput(given));
  let limit = mover.$.sweep.limit;
  let clearance = std.select(SKIN / 2, 0, isAround);
  if (isAround && isDynamic) {
    const motion = Core.$.motions[other.owner];
    clearance = (std.length(motion.velocity) + std.length(motion.spin) * Core.$.bodies[other.owner].radius) * step;
    if (clearance === 0) return;
  } else if (isShared) {
    input.$.offset -= unrotate(other.rotation, mover.$.position);
    limit = 0;
    clearance = 2 * (std.length(mover.$.position) + std.length(mover.$.motion)) + SKIN;
  }
  const found = cast(mover, input, limit, clearance);
  if (found.rank === FAR) return;
  const contact = found.advance.contact;
  const direction = mover.$.probe.direction;
  const normal = std.neg(rotate(other.rotation, contact.normal));
  const approach = -std.dot(normal, direction);
  const onSurface = rotate(other.rotation, contact.points[0].xyz + contact.normal * contact.gap);
  const hit = Hit({
    point: mover.$.partOffset + direction * found.advance.distance + onSurface,
    slot,
    normal,
    child: std.select(other.child, given.b.triangle.number, isTriangle && other.child === NONE),
    free: found.advance.distance - (SKIN - contact.gap) / std.max(approach, MIN_CHARACTER_APPROACH),
    rank: found.rank,
    isGround: false,
  });
  const isOneSidedMesh = isTriangle && isCulled(other.data);
  let side = oneWayOf(slot);
  const isMesh = isOneSidedMesh && squared(side) === 0;
  if (isMesh) side = d.vec3f(given.b.triangle.normal);
  side = rotate(other.rotation, side);
  const isOneSided = squared(side) > 0;
  const isInner = isOneSided && isTriangle && isAtInnerEdge(input.$, contact, SKIN);
  if (isAround) {
    hit.free = contact.gap;
    hit.rank = contact.gap;
    if (isDynamic) takeBlow(mover, hit);
    else if (contact.gap < 0 && (!isOneSided || (liftsOut(mover, hit, side, isMesh) && !isInner))) consider(mover, hit);
    return;
  }
  if (approach < MIN_CHARACTER_APPROACH || (isOneSidedMesh && std.dot(given.approach, given.b.triangle.normal) > 0))
    return;
  if (isInner || (isOneSided && !isLanding(mover.$, hit, side, contact.gap))) return;
  if (isShared) {
    hit.point -= mover.$.position;
    hit.free = (std.max(contact.gap - SKIN, 0) / 2 + std.dot(normal, mover.$.position)) / approach;
    hit.rank = std.max(hit.free, 0);
    if (hit.free > std.length(mover.$.motion)) return;
  }
  consider(mover, hit);
  mover.$.probe.bestNormal = d.vec3f(mover.$.hit.normal);
  mover.$.sweep.limit = std.min(mover.$.sweep.limit, std.max(hit.rank, TINY));
}

const walkOthers = walkShapesWith<Mover>(blocks, meet);

/** Finds the character's part with the next slot after `part`. */
const findNextPart = walkGridWith<Mover>((mover, slot) => {
  'use gpu';
  const isLater = mover.$.part === mover.$.slot || slot > mover.$.part;
  if (Core.$.bodies[slot].owner === mover.$.slot && isLater && !isSensor(slot))
    mover.$.nextPart = std.min(mover.$.nextPart, slot);
});

function isWalkable(mover: Mover, normal: d.v3f): boolean {
  'use gpu';
  return std.dot(normal, mover.up) >= Characters.$.characters[mover.index].asked.minCosine;
}

/** A capsule on a ledge has a slanted contact normal, so the surface's own counts too. */
function isGround(mover: Mover): boolean {
  'use gpu';
  const hit = mover.hit;
  if (isWalkable(mover, hit.normal)) return true;
  if (std.dot(hit.normal, mover.up) < 0.01 || isLevel(mover.phase) || mover.phase === Phase.carry) return false;
  return isWalkable(
    mover,
    surfaceNormalAt(hit.slot, offsetBetween(hit.slot, mover.slot) + hit.point, hit.normal, mover.up, SKIN),
  );
}

/** Casts the character along its `motion`, and sets its `hit`. In the first phase, that is its deepest overlap. */
export function sense(mover: d.ref<Mover>): void {
  'use gpu';
  const own = Core.$.bodies[mover.$.slot];
  const distance = std.length(mover.$.motion);
  const isAround = mover.$.phase === Phase.overlap;
  mover.$.hit = Hit();
  mover.$.hit.slot = NONE;
  mover.$.hit.rank = FAR;
  mover.$.part = mover.$.slot;
  let limit = std.select(distance + SKIN, 0, isAround);
  if (!isAround && distance === 0) return;
  while (true) {
    if (isCompound(own.flags)) {
      mover.$.nextPart = NONE;
      mover.$.sweep = sweepOf(own.position, mover.$.up, d.vec3f(own.radius) + roundingAt(own.position), d.f32(0));
      findNextPart(mover);
      if (mover.$.nextPart === NONE) break;
      mover.$.part = mover.$.nextPart;
    }
    const part = Core.$.bodies[mover.$.part];
    mover.$.partOffset =
      mover.$.position + offsetBetween(mover.$.slot, mover.$.part) + spineOf(mover.$.slot) * (mover.$.growth / 2);
    mover.$.probe = Probe({
      pose: poseFrom(moved(locationOf(mover.$.slot), mover.$.partOffset), part.rotation),
      size: part.size + d.vec3f(0, mover.$.growth / 2, 0),
      kind: kindOf(part.flags),
      direction: directionOr(mover.$.motion, mover.$.up),
      data: part.data,
      radius: part.radius,
      margin: SKIN,
      other: 0,
      relative: Frame(),
      round: 0,
      hasEdges: 0,
      bestNormal: d.vec3f(),
    });
    const spare = std.select(0, std.length(mover.$.wanted), isLevel(mover.$.phase));
    mover.$.sweep = sweepFor(mover.$.probe, limit, spare);
    walkOthers(mover);
    limit = mover.$.sweep.limit;
    if (!isCompound(own.flags)) break;
  }
  if (!isAround && mover.$.hit.free > distance) mover.$.hit.slot = NONE;
  mover.$.hit.isGround = mover.$.hit.slot !== NONE && isGround(mover.$);
}

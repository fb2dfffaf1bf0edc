/** Finds the ground under each wheel, by casting a rounded disc along its suspension. */
import { d, std } from 'typegpu';
import { CollisionInput } from '../../collide/narrowphase/input.ts';
import { isAwake, isSensor } from '../../core/bodies/filter.ts';
import { inWorld, poseFrom } from '../../core/bodies/frames.ts';
import { between, locationOf, offsetBetween } from '../../core/bodies/locations.ts';
import { isSolidAt, oneWayOf } from '../../core/bodies/one-way.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { compose, rotate, unrotate } from '../../core/math/quaternion.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { MIN_WHEEL_COSINE, TYRE_ROUNDING_SHARE } from '../../core/tolerances.ts';
import { castingFor, Probe, surfaceNormalAt, sweepFor, walkShapesWith } from '../../queries/shape-walk.ts';
import { Sweep } from '../../queries/sweep.ts';
import { Kind } from '../../shapes/registry.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import { Vehicles } from './state.ts';
import { chassisOf, isFitted, steeringOf, TO_AXLE } from './wheels.ts';

const WheelCast = d.struct({
  sweep: Sweep,
  probe: Probe,
  chassis: d.u32,
  /** The best hit. Its point is from the top of the wheel's travel. */
  point: d.vec3f,
  part: d.u32,
  triangle: d.u32,
  extension: d.f32,
  rank: d.f32,
});
type WheelCast = d.Infer<typeof WheelCast>;

const cast = castingFor<WheelCast>();

function bears(state: d.ref<WheelCast>, slot: number): boolean {
  'use gpu';
  const own = Core.$.bodies[state.$.chassis];
  const other = Core.$.bodies[slot];
  return (
    other.owner !== state.$.chassis &&
    !isSensor(slot) &&
    (own.group & other.mask) !== 0 &&
    (other.group & own.mask) !== 0
  );
}

/** Keeps the nearest hit that a wheel could roll on. Ties go by slot and triangle, so the order of visits does not matter. */
function meet(state: d.ref<WheelCast>, given: CollisionInput): void {
  'use gpu';
  const slot = state.$.probe.other;
  const other = Core.$.bodies[slot];
  const isTriangle = given.b.kind === Kind.triangle;
  if (isTriangle && isCulled(other.data) && std.dot(given.approach, given.b.triangle.normal) > 0) return;
  const input = d.ref(CollisionInput(given));
  const found = cast(state, input, state.$.sweep.limit, state.$.probe.margin);
  const contact = found.advance.contact;
  const cosine = std.dot(contact.normal, given.approach);
  if (found.rank === FAR || cosine < MIN_WHEEL_COSINE) return;
  const side = oneWayOf(slot);
  const depth = (state.$.probe.margin - contact.gap) / cosine;
  if (squared(side) > 0 && (depth > state.$.probe.margin || !isSolidAt(side, std.neg(contact.normal)))) return;
  const rank = found.rank - depth;
  const triangle = std.select(d.u32(0), given.b.triangle.number, isTriangle);
  const isEarlier = slot < state.$.part || (slot === state.$.part && triangle < state.$.triangle);
  if (rank > state.$.rank || (rank === state.$.rank && !isEarlier)) return;
  const onSurface = contact.points[0].xyz + contact.normal * contact.gap + given.approach * found.advance.distance;
  state.$.point = rotate(other.rotation, onSurface);
  state.$.part = slot;
  state.$.probe.bestNormal = std.neg(rotate(other.rotation, contact.normal));
  state.$.triangle = triangle;
  state.$.extension = found.advance.distance - depth;
  state.$.rank = rank;
  state.$.sweep.limit = std.max(std.min(state.$.sweep.limit, rank), TINY);
}

const walkGround = walkShapesWith<WheelCast>(bears, meet);

/** One wheel of an awake chassis, which writes only its own record. It looks a radius past its travel, for a landing. */
export const castWheels = kernel((index) => {
  'use gpu';
  const wheel = Vehicles.$.wheels[index];
  const spec = wheel.spec;
  const chassis = chassisOf(spec.vehicle);
  if (!isFitted(index) || !isAwake(chassis)) return;
  const origin = Core.$.frames[chassis];
  const position = origin.position + rotate(origin.rotation, spec.position);
  const top = inWorld(chassis, Frame({ position, rotation: compose(origin.rotation, steeringOf(index)) }));
  const centre = std.neg(unrotate(origin.rotation, origin.position));
  const share = std.max(
    std.dot(spec.bearing, d.vec3f(centre.xz, 1)),
    0.1 / d.f32(Vehicles.$.vehicles[spec.vehicle].count),
  );
  wheel.sprungMass = share / std.max(Core.$.bodies[chassis].inverseMass, TINY);
  wheel.up = rotate(top.rotation, d.vec3f(0, 1, 0));
  wheel.forward = rotate(top.rotation, d.vec3f(0, 0, 1));

  const rounding = TYRE_ROUNDING_SHARE * spec.radius;
  const state = d.ref(WheelCast());
  state.$.chassis = chassis;
  state.$.part = NONE;
  state.$.rank = FAR;
  state.$.extension = spec.length + spec.radius;
  state.$.probe = Probe({
    pose: poseFrom(top, compose(top.rotation, TO_AXLE)),
    size: d.vec3f(1, 1e-3, 1) * (spec.radius - rounding),
    kind: Kind.cylinder,
    direction: std.neg(wheel.up),
    data: 0,
    radius: spec.radius,
    margin: rounding,
    other: 0,
    relative: Frame(),
    round: 0,
    hasEdges: 0,
    bestNormal: d.vec3f(),
  });
  state.$.sweep = sweepFor(state.$.probe, state.$.extension, d.f32(0));
  walkGround(state);
  wheel.extension = state.$.extension;
  wheel.part = state.$.part;
  wheel.ground = NONE;
  if (wheel.part === NONE) return;
  wheel.ground = Core.$.bodies[wheel.part].owner;
  wheel.arm = between(locationOf(chassis), top) + state.$.point;
  wheel.groundArm = offsetBetween(wheel.ground, chassis) + wheel.arm;
  wheel.normal = d.vec3f(state.$.probe.bestNormal);
  wheel.surfaceNormal = d.vec3f(wheel.normal);
  if (state.$.rank > wheel.extension) {
    const point = offsetBetween(wheel.part, chassis) + wheel.arm;
    wheel.surfaceNormal = surfaceNormalAt(wheel.part, point, wheel.normal, wheel.up, rounding / 8);
  }
});

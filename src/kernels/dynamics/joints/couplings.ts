/**
 * Gears and pulleys, which tie two coordinates together. Each has one row on up to four bodies, and a second for friction:
 *
 *   gear     C = x₂ − ratio x₁ − offset = 0           x: a hinge's angle or a slider's travel
 *   pulley   C = ℓ₁ + ratio ℓ₂ − length ≤ 0           ℓ: the rope from an anchor to its fixed point
 *
 * They are coupled to other joints by Gauss-Seidel iteration.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { kernel } from '../../core/kernel.ts';
import { power, SpatialVector } from '../../core/math/spatial.ts';
import { directionOr, TINY } from '../../core/math/vector.ts';
import { JOINT_CORRECTION, MAX_JOINT_TURN } from '../../core/tolerances.ts';
import { JointKind, Mode } from './constants.ts';
import { gapBetween } from './drive.ts';
import { bear } from './eliminate.ts';
import {
  addDisplacement,
  addVelocity,
  curveOf,
  endOf,
  isMovable,
  minus,
  responseOf,
  scaled,
  velocityOfEnd,
  wrenchFrom,
} from './ends.ts';
import { formOf } from './forms.ts';
import { geometryOf, swingOut } from './rows.ts';
import { overList, slotOf } from './lists.ts';
import { Joints } from './state.ts';

const ENDS = 4;

/** One of the two coordinates: its value, its term of second order, and its Jacobian on two bodies. */
const Coordinate = d.struct({
  position: d.f32,
  curve: d.f32,
  slots: d.vec2u,
  records: d.vec2u,
  jacobians: d.arrayOf(SpatialVector, 2),
  /** At the anchor. */
  row: SpatialVector,
});
type Coordinate = d.Infer<typeof Coordinate>;

function coordinateOfJoint(index: number): Coordinate {
  'use gpu';
  const link = Joints.$.links[index];
  const geometry = geometryOf(index, formOf(index), false, false);
  const turns = hasFlag(link.modes, Mode.locked);
  const row = SpatialVector({
    linear: geometry.linear.axes.columns[0] * d.f32(!turns),
    angular: geometry.angular.axes.columns[0] * d.f32(turns),
  });
  return Coordinate({
    position: std.select(geometry.linear.positions.x, geometry.angular.positions.x, turns),
    curve: 0,
    slots: link.slots,
    records: link.records,
    jacobians: [scaled(wrenchFrom(row, geometry.armA), d.f32(-1)), wrenchFrom(row, geometry.armB)],
    row,
  });
}

function coordinateOfRope(index: number, side: number): Coordinate {
  'use gpu';
  const link = Joints.$.links[index];
  let end = endOf(link.slots.x, link.records.x, link.frameA, false);
  if (side === 1) end = endOf(link.slots.y, link.records.y, link.frameB, false);
  const rope =
    std.select(link.offset, link.otherOffset, side === 1) + end.shift + end.arm + std.cross(end.extraTurn, end.arm);
  const direction = directionOr(rope, d.vec3f());
  const row = SpatialVector({ linear: direction, angular: d.vec3f() });
  const velocity = end.velocity + std.cross(end.spin, end.arm);
  return Coordinate({
    position: std.length(rope),
    curve: std.dot(curveOf(end, end.arm), direction) + swingOut(velocity, direction, std.length(rope), link.substep),
    slots: d.vec2u(link.slots[side]),
    records: d.vec2u(link.records[side], 0),
    jacobians: [wrenchFrom(row, end.arm), SpatialVector()],
    row,
  });
}

function solveCoupling(index: number): void {
  'use gpu';
  const spec = Joints.$.jointSpecs[slotOf(index)];
  const link = Joints.$.links[index];
  const joint = Joints.$.joints[slotOf(index)];
  const isGear = link.kind === JointKind.gear;
  const sides = [Coordinate(), Coordinate()];
  for (let side = d.u32(0); side < 2; side++) {
    if (isGear) sides[side] = coordinateOfJoint(Joints.$.joints[std.select(spec.a, spec.b, side === 1)].link);
    else sides[side] = coordinateOfRope(index, side);
  }
  // The coordinates' speeds without this coupling's impulses, and the inverse masses between them: 11, 12, 21 and 22.
  const speeds = d.vec2f();
  const inverseMasses = d.vec4f();
  const responses = d.arrayOf(SpatialVector, ENDS)();
  for (const p of tgpu.unroll(std.range(ENDS)))
    responses[p] = responseOf(sides[p >> 1].records[p & 1], sides[p >> 1].jacobians[p & 1]);
  for (const p of tgpu.unroll(std.range(ENDS))) {
    const own = sides[p >> 1];
    speeds[p >> 1] += power(own.jacobians[p & 1], velocityOfEnd(own.slots[p & 1], own.records[p & 1]));
    for (const q of tgpu.unroll(std.range(ENDS))) {
      const isSame = d.f32(own.records[p & 1] === sides[q >> 1].records[q & 1] && isMovable(own.records[p & 1]));
      speeds[p >> 1] -= isSame * power(own.jacobians[p & 1], joint.changes[q]);
      inverseMasses[2 * (p >> 1) + (q >> 1)] += isSame * power(own.jacobians[p & 1], responses[q]);
    }
  }
  const weights = std.select(d.vec2f(1, spec.ratio), d.vec2f(-spec.ratio, 1), isGear);
  const positions = d.vec2f(sides[0].position, sides[1].position);
  if (isGear && joint.angles.y !== spec.ratio) joint.angles = d.vec3f(std.dot(weights, positions), spec.ratio, 0);
  const error = std.dot(weights, positions) - std.select(link.length, joint.angles.x, isGear);
  const excess = std.select(std.max(error, 0), error, isGear);
  const slack = std.select(gapBetween(std.dot(weights, positions), link.length), 0, isGear);
  const effects = inverseMasses.xy * weights.x + inverseMasses.zw * weights.y;
  const inverseMass = std.dot(weights, effects);
  const mass = std.select(0, 1 / std.max(inverseMass, TINY), inverseMass > 0);
  const speed = std.dot(weights, speeds + d.vec2f(sides[0].curve, sides[1].curve)) - slack / link.substep;
  // Friction acts on the first coordinate while the row holds. A slack rope has none.
  const holds = isGear || speed > 0;
  const most = spec.friction * link.substep * d.f32(holds);
  const freeInverseMass = std.max(inverseMasses.x - effects.x * (effects.x * mass), TINY);
  const friction = std.clamp((effects.x * mass * speed - speeds.x) / freeInverseMass, -most, most);
  const tension = std.select(0, -(speed + effects.x * friction) * mass, holds);
  const wanted = weights * tension + d.vec2f(friction, 0);
  // A pulley reports the rope's pull on b, and a gear its force or torque along the second joint's axis.
  const borne = scaled(sides[1].row, wanted.y);
  let share = d.f32(0);
  if (link.modes !== 0) share = bear(index, borne);
  link.impulse = scaled(borne, share);
  const correction = std.clamp(-excess * JOINT_CORRECTION, -MAX_JOINT_TURN, MAX_JOINT_TURN) * mass * share;
  for (const p of tgpu.unroll(std.range(ENDS))) {
    const own = sides[p >> 1];
    const change = scaled(responses[p], wanted[p >> 1] * share);
    if (isMovable(own.records[p & 1])) {
      addVelocity(own.slots[p & 1], minus(change, joint.changes[p]));
      addDisplacement(own.slots[p & 1], scaled(responses[p], weights[p >> 1] * correction));
    }
    joint.changes[p] = SpatialVector(change);
  }
}

/** One gear or pulley of a colour, or the last colour's list. No two of a colour share a dynamic body, so none race. */
export const solveCouplings = kernel(overList(solveCoupling));

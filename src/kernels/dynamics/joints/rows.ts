/**
 * A joint as a list of rows, one for each axis that is locked or driven, as in Rapier's GenericJoint. With e an axis of
 * a's frame, Δ the vector between the anchors, and both arms r reaching to b's anchor:
 *
 *   linear    C = e · Δ    J = [−e, −ra × e, e, rb × e]
 *   angular   C = θₑ       J = [0, −e′, 0, e′], where e′ is the gradient of that angle
 *
 * A row's target speed b cancels the terms of second order in the substep h, so that the substep ends on the constraint,
 * as in SHAKE (Ryckaert, Ciccotti and Berendsen, 1977). A swing then keeps its energy, where b = 0 would lose some in
 * every substep. The body came in along the same arc, at the speed −b. Turning that speed round does no work, so a locked
 * row takes the lesser of the two, and can add no energy however wild the motion is.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { FAR } from '../../core/constants.ts';
import { axesOf, compose, smallTurn, turnBetween } from '../../core/math/quaternion.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { directionOr, squared, TINY } from '../../core/math/vector.ts';
import { ATAN2_BIAS, MIN_DIVISOR, MIN_GIMBAL_COSINE } from '../../core/tolerances.ts';
import { ALL_ANGULAR, ALL_LINEAR, ANGULAR, AXES, JointKind } from './constants.ts';
import { chordOf, curveOf, endOf, type End } from './ends.ts';
import type { Form } from './forms.ts';
import { eulerAnglesOf, isOneAxis, twistOf } from './geometry.ts';
import { slotOf } from './lists.ts';
import { Row, Rows } from './schemas.ts';
import { Joints } from './state.ts';

/** The three linear or the three angular rows, one in each column or component. */
const Triple = d.struct({
  axes: d.mat3x3f,
  positions: d.vec3f,
  /** The terms of second order, and the speeds, at the velocities with which the bodies came. */
  curves: d.vec3f,
  speeds: d.vec3f,
  /** What those speeds lose because a chord is shorter than its arc. */
  shortfalls: d.vec3f,
  impulses: d.vec3f,
  deflections: d.vec3f,
  driveShares: d.vec3f,
  frictionShares: d.vec3f,
});
export type Triple = d.Infer<typeof Triple>;

export const Geometry = d.struct({ armA: d.vec3f, armB: d.vec3f, linear: Triple, angular: Triple });
export type Geometry = d.Infer<typeof Geometry>;

export function hasAngularRows(form: Form): boolean {
  'use gpu';
  return hasFlag(form.locked | form.driven, ALL_ANGULAR);
}

/** What a length of `distance` gains in a substep, over the substep, by a velocity across its direction. */
export function swingOut(velocity: d.v3f, direction: d.v3f, distance: number, substep: number): number {
  'use gpu';
  const across = squared(std.cross(velocity, direction));
  return std.min((across * substep) / (2 * std.max(distance, MIN_DIVISOR)), std.sqrt(across));
}

function linearRowsOf(index: number, form: Form, a: End, b: End, apart: d.v3f): Triple {
  'use gpu';
  const link = Joints.$.links[index];
  const rows = Triple();
  rows.axes = d.mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);
  const velocity = chordOf(b, b.arm) - chordOf(a, a.arm);
  const tangential = b.velocity + std.cross(b.spin, b.arm) - a.velocity - std.cross(a.spin, a.arm);
  let curve = curveOf(b, b.arm) - curveOf(a, a.arm);
  let speed = d.vec3f(velocity);
  // Three locked rows may lie along any axes.
  if (form.kind === JointKind.generic && (form.locked & ALL_LINEAR) !== ALL_LINEAR) {
    rows.axes = axesOf(a.rotation);
    speed = velocity - std.cross(a.spin, apart);
    curve = curve - curveOf(a, apart) - std.cross(a.spin, speed) * link.substep;
  } else if (form.kind === JointKind.distance) {
    const direction = directionOr(apart, axesOf(a.rotation).columns[0]);
    rows.axes = d.mat3x3f(direction, d.vec3f(), d.vec3f());
    curve += direction * swingOut(velocity, direction, std.length(apart), link.substep);
  }
  rows.positions = (apart + std.cross(b.extraTurn, b.arm) - std.cross(a.extraTurn, a.arm + apart)) * rows.axes;
  if (form.kind === JointKind.distance && form.locked !== 0) rows.positions.x -= link.length;
  rows.curves = curve * rows.axes;
  rows.speeds = speed * rows.axes;
  rows.shortfalls = (velocity - tangential) * rows.axes;
  rows.impulses = link.impulse.linear * rows.axes;
  rows.frictionShares = d.vec3f(1);
  return rows;
}

/** The gradient of a ball joint's swing limit, with how far the joint is past the limit in w. */
function coneOf(limits: d.v2f, axesA: d.m3x3f, axisB: d.v3f): d.v4f {
  'use gpu';
  const tilt = std.cross(axesA.columns[0], axisB);
  const about = directionOr(tilt, axesA.columns[1]);
  if (limits.x >= FAR / 2) return d.vec4f(about, -FAR);
  const sine = std.length(tilt);
  const swing = std.atan2(sine, std.dot(axesA.columns[0], axisB) + ATAN2_BIAS);
  if (limits.x === limits.y) return d.vec4f(about, swing - limits.x);
  // The limit is an ellipse in the plane of the swing's rotation vector.
  const direction = (about * axesA).yz;
  const radii = std.max(limits, d.vec2f(MIN_GIMBAL_COSINE * MIN_GIMBAL_COSINE));
  const normal = std.normalize(direction / (radii * radii));
  const outward = std.dot(normal, direction);
  const sideways =
    (normal.y * direction.x - normal.x * direction.y) * std.max(swing / std.max(sine, MIN_GIMBAL_COSINE), 1);
  return d.vec4f(
    about * outward + std.cross(axisB, about) * sideways,
    (swing - 1 / std.length(direction / radii)) * outward,
  );
}

/** Each row's part of a bound on a torque along `torque`. */
function sharesOf(axes: d.m3x3f, torque: d.v3f): d.v3f {
  'use gpu';
  return std.abs(directionOr(torque, d.vec3f(std.sqrt(1 / 3))) * axes);
}

/** The twist, the swing toward the cone, and the swing along it. */
function ballRowsOf(index: number, a: End, b: End, near: number): Triple {
  'use gpu';
  const link = Joints.$.links[index];
  const spec = Joints.$.jointSpecs[slotOf(index)];
  const rows = Triple();
  const axesA = axesOf(a.rotation);
  const axisB = axesOf(b.rotation).columns[0];
  const middle = axesA.columns[0] + axisB;
  const cone = coneOf(spec.swing, axesA, axisB);
  const twist = directionOr(middle, std.cross(cone.xyz, axisB));
  const gain = 2 / std.max(std.length(middle), 2 * MIN_GIMBAL_COSINE);
  rows.axes = d.mat3x3f(twist * gain, cone.xyz, std.normalize(std.cross(twist, cone.xyz)));
  rows.positions = d.vec3f(twistOf(a.rotation, b.rotation, near), cone.w, 0);
  const spin = b.spin - a.spin;
  if (spec.pull.z > 0) {
    const deflection = turnBetween(compose(a.rotation, link.goal), b.rotation);
    rows.deflections = deflection * rows.axes;
    rows.driveShares = sharesOf(rows.axes, deflection * spec.pull.x + spin * spec.pull.y);
  }
  if (link.friction > 0) {
    // While it sticks, friction is along its last impulse; once it slips, against the spin.
    const response =
      Joints.$.jointedBodies[link.records.x].medianInverseInertia +
      Joints.$.jointedBodies[link.records.y].medianInverseInertia;
    rows.frictionShares = sharesOf(rows.axes, spin - link.impulse.angular * response);
  }
  return rows;
}

/** Of a joint that turns about x at most. */
function hingeRowsOf(form: Form, a: End, b: End, near: number, substep: number): Triple {
  'use gpu';
  const rows = Triple();
  if (hasFlag(form.locked, 1 << ANGULAR)) {
    rows.axes = d.mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);
    rows.positions = smallTurn(a.rotation, b.rotation) * rows.axes;
  } else {
    rows.axes = axesOf(a.rotation);
    rows.positions = std.cross(rows.axes.columns[0], axesOf(b.rotation).columns[0]) * rows.axes;
    rows.positions.x = twistOf(a.rotation, b.rotation, near);
  }
  rows.curves = std.cross(b.spin, a.spin) * (substep / 2) * rows.axes;
  rows.frictionShares = d.vec3f(1);
  return rows;
}

/** Of a joint that turns about two or three axes. The host makes y the one that is locked, or else turns least. */
function gimbalRowsOf(a: End, b: End, near: d.v3f, substep: number): Triple {
  'use gpu';
  const rows = Triple();
  const axesA = axesOf(a.rotation);
  const axesB = axesOf(b.rotation);
  const outer = axesA.columns[2];
  const inner = axesB.columns[0];
  const normal = std.cross(outer, inner);
  const middle = directionOr(normal, axesA.columns[1]);
  const gain = 1 / std.max(std.length(normal), MIN_GIMBAL_COSINE);
  rows.axes = d.mat3x3f(std.cross(middle, outer) * gain, middle, std.cross(inner, middle) * gain);
  rows.positions = eulerAnglesOf(axesA, axesB, near);
  const turning = std.cross(std.cross(a.spin, outer), inner) + std.cross(outer, std.cross(b.spin, inner));
  rows.curves.y = std.dot(turning, b.spin - a.spin) * (substep / 2);
  rows.frictionShares = d.vec3f(1);
  return rows;
}

/** The weights of three axes that sum to a vector. */
function componentsOf(axes: d.m3x3f, v: d.v3f): d.v3f {
  'use gpu';
  const x = std.cross(axes.columns[1], axes.columns[2]);
  const duals = d.mat3x3f(x, std.cross(axes.columns[2], axes.columns[0]), std.cross(axes.columns[0], axes.columns[1]));
  return v * duals * (1 / std.max(std.dot(x, axes.columns[0]), MIN_GIMBAL_COSINE * MIN_GIMBAL_COSINE + TINY));
}

/** A joint's rows at its bodies' present poses, by axis. It notes the angles, so that whole turns are counted. */
export function geometryOf(index: number, form: Form, notesAngles: boolean, isFinal: boolean): Geometry {
  'use gpu';
  const link = Joints.$.links[index];
  const a = endOf(link.slots.x, link.records.x, link.frameA, isFinal);
  const b = endOf(link.slots.y, link.records.y, link.frameB, isFinal);
  const apart = link.offset + (b.shift - a.shift) + (b.arm - a.arm);
  let angular = Triple();
  if (hasAngularRows(form)) {
    let start = d.vec3f();
    const turns = (form.locked & ALL_ANGULAR) !== ALL_ANGULAR;
    if (turns) start = d.vec3f(Joints.$.jointSpecs[slotOf(index)].startAngles);
    const near = start + link.angles;
    if (form.kind === JointKind.ball) angular = ballRowsOf(index, a, b, near.x);
    else if (isOneAxis(form.locked)) angular = hingeRowsOf(form, a, b, near.x, link.substep);
    else angular = gimbalRowsOf(a, b, near, link.substep);
    if (turns && notesAngles) link.angles = d.vec3f(angular.positions.x - start.x, 0, angular.positions.z - start.z);
    angular.positions += (b.extraTurn - a.extraTurn) * angular.axes;
    angular.curves += (b.arc.lead - a.arc.lead) * angular.axes;
    angular.speeds = (b.spin - a.spin) * angular.axes;
    angular.impulses = componentsOf(angular.axes, link.impulse.angular);
  }
  return Geometry({ armA: a.arm + apart, armB: b.arm, linear: linearRowsOf(index, form, a, b, apart), angular });
}

/** The axis whose row is kth in the order of elimination. x comes last of its three, as it is most often driven. */
export function axisAt(form: Form, k: number): number {
  'use gpu';
  const isAngular = k >= ANGULAR !== form.slides;
  return d.u32(isAngular) * ANGULAR + ((d.u32(k) + 1) % 3);
}

/** The kth row's bit of a form's masks. */
function bitAt(form: Form, k: number): number {
  'use gpu';
  const bit = d.u32(1) << ((d.u32(k) + 1) % 3);
  return std.select(bit, bit << ANGULAR, k >= ANGULAR !== form.slides);
}

export function isLocked(form: Form, k: number): boolean {
  'use gpu';
  return hasFlag(form.locked, bitAt(form, k));
}

export function hasRow(form: Form, k: number): boolean {
  'use gpu';
  return isLocked(form, k) || hasFlag(form.driven, bitAt(form, k));
}

/** The kth row's Jacobian, for b's twist less a's at the anchor. */
export function jacobianOf(form: Form, k: number, axis: d.v3f): SpatialVector {
  'use gpu';
  const isAngular = axisAt(form, k) >= ANGULAR;
  return SpatialVector({
    linear: std.select(axis, d.vec3f(), isAngular),
    angular: std.select(d.vec3f(), axis, isAngular),
  });
}

export function rowsOf(index: number, form: Form, isFinal: boolean): Rows {
  'use gpu';
  const geometry = geometryOf(index, form, true, isFinal);
  let first = Triple(geometry.linear);
  let second = Triple(geometry.angular);
  if (form.slides) {
    first = Triple(geometry.angular);
    second = Triple(geometry.linear);
  }
  const rows = Rows();
  rows.armA = d.vec3f(geometry.armA);
  rows.armB = d.vec3f(geometry.armB);
  for (const k of tgpu.unroll(std.range(AXES))) {
    const triple = k < ANGULAR ? first : second;
    const curve = triple.curves[(k + 1) % 3];
    const speed = triple.speeds[(k + 1) % 3];
    const reflected = std.clamp(speed, std.min(curve, 0), std.max(curve, 0));
    rows.rows[k] = Row({
      axis: triple.axes.columns[(k + 1) % 3],
      position: triple.positions[(k + 1) % 3],
      bias: -std.select(curve, reflected, isLocked(form, k)) - triple.shortfalls[(k + 1) % 3],
      rate: speed - curve,
      impulse: std.select(0, triple.impulses[(k + 1) % 3], hasRow(form, k)),
      deflection: triple.deflections[(k + 1) % 3],
      shares: d.vec2f(triple.driveShares[(k + 1) % 3], triple.frictionShares[(k + 1) % 3]),
      mostHeld: FAR,
    });
  }
  return rows;
}

/** Whether the kth row lies along one of the world's axes, as three locked rows of a kind do. */
function isAlongWorld(form: Form, k: number): boolean {
  'use gpu';
  const triple = std.select(d.u32(ALL_LINEAR), d.u32(ALL_ANGULAR), axisAt(form, k) >= ANGULAR);
  const isLockedWhole = form.kind === JointKind.generic && (form.locked & triple) === triple;
  return isLockedWhole || (form.kind === JointKind.ball && triple === ALL_LINEAR);
}

/** Keeps only what the form does not tell. */
export function storeRows(index: number, form: Form, rows: Rows): void {
  'use gpu';
  const stored = Joints.$.links[index].rows;
  stored.armA = d.vec3f(rows.armA);
  stored.armB = d.vec3f(rows.armB);
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) {
      const row = rows.rows[k];
      stored.rows[k].position = row.position;
      stored.rows[k].bias = row.bias;
      stored.rows[k].impulse = row.impulse;
      if (!isAlongWorld(form, k)) {
        stored.rows[k].axis = d.vec3f(row.axis);
        stored.rows[k].deflection = row.deflection;
      }
      if (!isLocked(form, k)) {
        stored.rows[k].rate = row.rate;
        stored.rows[k].shares = d.vec2f(row.shares);
        stored.rows[k].mostHeld = row.mostHeld;
      }
    }
  }
}

/** As `storeRows` was given it. An axis that the form tells is a constant, whose products the compiler drops. */
export function storedRowOf(index: number, form: Form, k: number): Row {
  'use gpu';
  let row = Row();
  if (hasRow(form, k)) row = Row(Joints.$.links[index].rows.rows[k]);
  const along = d.vec3f(d.f32(k % 3 === 2), d.f32(k % 3 === 0), d.f32(k % 3 === 1));
  row.axis = std.select(row.axis, along, isAlongWorld(form, k));
  return row;
}

export function storedRowsOf(index: number, form: Form): Rows {
  'use gpu';
  const stored = Joints.$.links[index].rows;
  const rows = Rows();
  rows.armA = d.vec3f(stored.armA);
  rows.armB = d.vec3f(stored.armB);
  for (const k of tgpu.unroll(std.range(AXES))) rows.rows[k] = storedRowOf(index, form, d.u32(k));
  return rows;
}

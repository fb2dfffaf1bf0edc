/**
 * Sweeps a deflected body's whole shape, with its rotation, along its last leg against static and kinematic bodies. The
 * shape is shrunk by its margin, so that it starts clear of what it slides on and passes over seams. Conservative
 * advancement, with the bound of `narrowphase/turning.ts`, finds when it has sunk half that deep into anything else.
 */
import { d, std } from 'typegpu';
import { differenceOf } from '../../collide/narrowphase/difference.ts';
import { descend } from '../../collide/narrowphase/gjk.ts';
import { CollisionInput, convexOf } from '../../collide/narrowphase/input.ts';
import { leverOf, tumbleOf } from '../../collide/pairs/motion.ts';
import { timeToClose } from '../../collide/narrowphase/turning.ts';
import { displacementOf } from '../../core/bodies/displacement.ts';
import { isAwake } from '../../core/bodies/filter.ts';
import { hasFlag, kindOf, marginFor } from '../../core/bodies/flags.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { isOneWay } from '../../core/bodies/one-way.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { axesOf, compose, conjugate, rotate, rotationBy, unrotate } from '../../core/math/quaternion.ts';
import { directionOr, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { walkGridWith } from '../../queries/index-grid.ts';
import { Sweep, sweepMeshWith, sweepOf } from '../../queries/sweep.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { Convex } from '../../shapes/convex/definition.ts';
import { Kind } from '../../shapes/registry.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import { boundsOfTriangle, Triangle } from '../../shapes/storage/triangles.ts';
import { blocks, clampTo, isDeflected, lastLegOf, thicknessOf } from './paths.ts';

const MAX_ADVANCES = 32;

/**
 * A shape's motion over a leg, in some frame: it starts with `rotation`, at `lever` from `pivot`, and turns about that
 * while it shifts. `sweep` bounds it, and `kept` is the share of the leg that is clear so far. In the world,
 * `pivot` is given from where its body began the step.
 */
const Course = d.struct({
  sweep: Sweep,
  pivot: d.vec3f,
  slot: d.u32,
  lever: d.vec3f,
  before: d.f32,
  rotation: d.vec4f,
  shift: d.vec3f,
  kept: d.f32,
  turn: d.vec3f,
  mesh: d.u32,
});
type Course = d.Infer<typeof Course>;

function withSweep(given: Course): Course {
  'use gpu';
  const course = Course(given);
  const reach = Core.$.bodies[course.slot].radius + std.length(course.lever) * std.min(std.length(course.turn), 2);
  const heading = directionOr(course.shift, d.vec3f(0, 1, 0));
  course.sweep = sweepOf(course.pivot + course.lever, heading, d.vec3f(reach), std.length(course.shift));
  return course;
}

/** The share of the leg after which the shape hits another, in whose frame the course is. `kept` if that is less. */
function shareUntilHit(course: Course, other: Convex): number {
  'use gpu';
  const body = Core.$.bodies[course.slot];
  const input = CollisionInput();
  input.a = convexOf(body.flags, body.size, body.data, d.u32(NONE), false);
  input.b = Convex(other);
  const skin = std.min(marginFor(body.radius), thicknessOf(course.slot) / 2);
  // A convex radius is shrunk first, and the core only by what is left.
  const rounding = roundingOf(input.a) - skin;
  const scale = d.vec3f(1) + d.vec3f(std.min(rounding, 0)) / body.size;
  const padding = std.max(rounding, 0) + roundingOf(other);
  const angle = std.length(course.turn);
  const tumble = std.length(tumbleOf(body.flags, course.turn, course.rotation));
  const bend = std.max(angle * (tumble * body.radius + angle * std.length(course.lever)), TINY);
  let normal = directionOr(course.shift, d.vec3f(0, 1, 0));
  let share = d.f32(0);
  for (let advance = 0; advance < MAX_ADVANCES && share < course.kept; advance++) {
    const turned = rotationBy(course.turn * share);
    const lever = rotate(turned, course.lever);
    input.offset = course.pivot + course.shift * share + lever;
    input.turn = compose(turned, course.rotation);
    const difference = differenceOf(input);
    const axes = axesOf(input.turn);
    difference.axes = d.mat3x3f(axes.columns[0] * scale.x, axes.columns[1] * scale.y, axes.columns[2] * scale.z);
    const found = descend(
      difference,
      normal,
      course.sweep.limit + bend + tumble * body.radius + padding,
      d.f32(0),
      false,
      d.f32(FAR),
    );
    const gap = -found.overlap - padding;
    // What it starts in is left to its contacts.
    if (gap < skin / 2) return std.select(share, course.kept, advance === 0);
    normal = d.vec3f(found.normal);
    const across = std.cross(normal, tumbleOf(body.flags, course.turn, input.turn));
    const speed = std.dot(normal, course.shift + std.cross(course.turn, lever)) + std.length(across) * body.radius;
    share += timeToClose(gap, speed, bend);
  }
  return course.kept;
}

const sweepMesh = sweepMeshWith<Course>((course, triangle) => {
  'use gpu';
  if (isCulled(course.$.mesh) && std.dot(triangle.normal, course.$.shift) >= 0) return;
  const bounds = boundsOfTriangle(triangle);
  const size = (bounds.max - bounds.min) / 2;
  course.$.kept = shareUntilHit(course.$, Convex({ size, kind: Kind.triangle, data: 0, triangle: Triangle(triangle) }));
});

/** One-way surfaces and planes are left to the cast of the centre. */
const sweepOthers = walkGridWith<Course>((course, slot) => {
  'use gpu';
  const other = Core.$.bodies[slot];
  const kind = kindOf(other.flags);
  if (hasFlag(other.flags, Flag.dynamic) || kind === Kind.plane || isOneWay(slot) || !blocks(slot, course.$.slot))
    return;
  const otherShift = displacementOf(other.owner);
  const owner = Core.$.bodies[course.$.slot].owner;
  const seen = Course(course.$);
  seen.pivot = unrotate(other.rotation, offsetBetween(slot, owner) + course.$.pivot - otherShift * course.$.before);
  seen.lever = unrotate(other.rotation, course.$.lever);
  seen.rotation = compose(conjugate(other.rotation), course.$.rotation);
  seen.shift = unrotate(other.rotation, course.$.shift - otherShift * (1 - course.$.before));
  seen.turn = unrotate(other.rotation, course.$.turn);
  seen.mesh = other.data;
  const local = d.ref(withSweep(seen));
  if (kind === Kind.mesh) sweepMesh(local, other.data);
  else local.$.kept = shareUntilHit(local.$, convexOf(other.flags, other.size, other.data, d.u32(NONE), false));
  course.$.kept = local.$.kept;
});

/** One body or part: raises its owner's `clampShare`. */
export const sweepFastBodies = kernel((slot, hasRebounds) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (!isAwake(slot) || !isDeflected(slot) || kindOf(body.flags) === Kind.point || isOneWay(slot)) return;
  const leg = lastLegOf(body.owner, hasRebounds);
  const motion = Core.$.motions[body.owner];
  const turned = rotationBy(motion.turn + motion.spin * Core.$.params.substep - leg.turn);
  const start = Course();
  start.slot = slot;
  start.pivot = displacementOf(body.owner) - leg.shift;
  start.lever = rotate(turned, leverOf(slot));
  start.rotation = compose(turned, body.rotation);
  start.shift = d.vec3f(leg.shift);
  start.turn = d.vec3f(leg.turn);
  start.before = leg.before;
  start.kept = 1;
  const course = d.ref(withSweep(start));
  course.$.sweep.origin += Core.$.bodies[body.owner].position;
  sweepOthers(course);
  clampTo(body.owner, course.$.kept);
});

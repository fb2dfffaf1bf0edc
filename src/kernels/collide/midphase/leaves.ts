/**
 * The midphase: walks a mesh's BVH with the box that a convex shape sweeps in this step, and lists the triangles that
 * it may touch. A pair's leaves are counted, then listed end to end, in an order that depends only on the pair.
 */
import { d, std } from 'typegpu';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { isOneWay } from '../../core/bodies/one-way.ts';
import { addToCounter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Box, overlaps } from '../../core/math/box.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { largest, middleOf, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { POINT_CLEARANCE } from '../../core/tolerances.ts';
import { vectorToTriangle } from '../../shapes/closest-point.ts';
import { worldExtents } from '../../shapes/convex.ts';
import { isRounded, swingRadius } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { indexShiftOf, walkTreeWith } from '../../shapes/storage/meshes.ts';
import { boundsOfTriangle, triangleIn, type Triangle } from '../../shapes/storage/triangles.ts';
import { JOINT_FILTERED, SENSOR } from '../pairs/constants.ts';
import {
  leverOf,
  marginOf,
  relativePose,
  solvedVelocitiesOf,
  speculativeDistanceOf,
  velocitiesOf,
} from '../pairs/motion.ts';
import { listedPair } from '../pairs/routines.ts';
import { Pairs } from '../pairs/state.ts';
import { KEPT_RUNS, Run } from './schemas.ts';
import { Midphase } from './state.ts';

/**
 * `bounds` is in the mesh's frame. A turned shape fills little of that, so triangles must also come within `extents` of
 * its centre along its own axes.
 */
const Search = d.struct({
  bounds: Box,
  axes: d.mat3x3f,
  centre: d.vec3f,
  extents: d.vec3f,
  /** For a ball or a capsule, the radius by which the corners of `extents` are rounded; otherwise 0. */
  rounding: d.f32,
  /** A box's half extents, less the speculative distance. */
  inner: d.vec3f,
  pair: d.u32,
  range: d.u32,
  next: d.u32,
  /** The last run of `LeafRange`, how many there are, and the mesh's `indexShiftOf`. */
  run: Run,
  runCount: d.u32,
  shift: d.u32,
});
type Search = d.Infer<typeof Search>;

/** The most by which a point that turns at some radius can leave its tangent in a step. */
function bendOf(spin: d.v3f, radius: number): number {
  'use gpu';
  return (squared(spin * Core.$.params.timeStep) * radius) / 2;
}

function searchOf(index: number, isSensing: number): Search {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const body = Core.$.bodies[pair.a];
  const pose = relativePose(pair.a, pair.b);
  let velocities = velocitiesOf(pair.a, pair.b);
  if (isSensing !== 0) velocities = solvedVelocitiesOf(pair.a, pair.b);
  const travel = (velocities.linear - std.cross(velocities.spinB, pose.offset)) * Core.$.params.timeStep;
  const angle = std.distance(velocities.spinA, velocities.spinB) * Core.$.params.timeStep;
  const swing = d.vec3f(angle * swingRadius(body.flags, body.radius));
  // The one-way filter also needs the triangles that the shape has just left.
  const behind = std.select(0, std.length(travel), isOneWay(pair.a) || isOneWay(pair.b));
  // A compound's part follows an arc, and so does anything that is seen from a mesh that turns.
  const bend =
    bendOf(velocities.spinA, std.length(leverOf(pair.a))) +
    bendOf(velocities.spinB, std.length(leverOf(pair.b)) + std.length(pose.offset));
  const padding = d.vec3f(marginOf(pair.a, pair.b) + body.slack + POINT_CLEARANCE + behind + bend);
  const extents = std.min(worldExtents(body.flags, body.size, pose.turn) + swing, d.vec3f(body.radius)) + padding;
  const axes = axesOf(pose.turn);
  const own = std.min(worldExtents(body.flags, body.size, d.vec4f(0, 0, 0, 1)) + swing, d.vec3f(body.radius));
  return Search({
    bounds: Box({
      min: pose.offset + std.min(travel, d.vec3f()) - extents,
      max: pose.offset + std.max(travel, d.vec3f()) + extents,
    }),
    axes,
    centre: pose.offset + travel / 2,
    extents: own + std.abs(travel * axes) / 2 + padding,
    rounding: std.select(0, body.size.x + padding.x, isRounded(kindOf(body.flags))),
    inner: (body.size - d.vec3f(speculativeDistanceOf(pair.a, pair.b))) * d.f32(kindOf(body.flags) === Kind.box),
    pair: index,
    range: 0,
    next: 0,
    run: Run(),
    runCount: 0,
    shift: indexShiftOf(Core.$.bodies[pair.b].data),
  });
}

/** Whether an axis across the edge from `a` to `b`, and across one of a box's own, parts the box from the triangle. */
function isPastEdge(a: d.v3f, b: d.v3f, c: d.v3f, extents: d.v3f): boolean {
  'use gpu';
  const along = b - a;
  const near = std.cross(along, a);
  const far = std.cross(along, c);
  const widths = extents.yzx * std.abs(along.zxy) + extents.zxy * std.abs(along.yzx);
  return largest(std.max(std.min(near, far), std.neg(std.max(near, far))) - widths) > 0;
}

/** A separating axis test. The axis leads to the triangle from about the nearest point of the box that is rounded. */
function isPastRounding(search: Search, triangle: Triangle): boolean {
  'use gpu';
  const core = search.extents - d.vec3f(search.rounding);
  let from = d.vec3f();
  if (4 * largest(core) > search.rounding)
    from = std.clamp(vectorToTriangle(search.centre, triangle) * search.axes, std.neg(core), core);
  const axis = vectorToTriangle(search.centre + search.axes * from, triangle) * search.axes;
  return std.dot(from + axis, axis) > std.dot(std.abs(axis), core) + search.rounding * std.length(axis);
}

/** `seen` is the triangle along the shape's own axes, from the search's centre. */
function isNear(search: Search, triangle: Triangle, seen: Triangle): boolean {
  'use gpu';
  const own = boundsOfTriangle(seen);
  if (largest(std.max(own.min, std.neg(own.max)) - search.extents) > 0) return false;
  const bounds = boundsOfTriangle(triangle);
  const inMesh = std.max(bounds.min - search.bounds.max, search.bounds.min - bounds.max);
  const width = std.dot(std.abs(seen.normal), search.extents);
  const acrossPlane = std.abs(std.dot(triangle.a - search.centre, triangle.normal)) - width;
  if (std.max(largest(inMesh), acrossPlane) > 0) return false;
  if (search.rounding > 0) return !isPastRounding(search, triangle);
  // A small triangle fills enough of its bounds.
  if (largest(own.max - own.min) < largest(search.extents)) return true;
  const extents = search.extents;
  return !(
    isPastEdge(seen.a, seen.b, seen.c, extents) ||
    isPastEdge(seen.b, seen.c, seen.a, extents) ||
    isPastEdge(seen.c, seen.a, seen.b, extents)
  );
}

/** Only a node that is small beside the shape is worth testing along the shape's own axes too. */
function mayBeNear(search: Search, node: Box): boolean {
  'use gpu';
  if (!overlaps(search.bounds, node)) return false;
  const half = (node.max - node.min) * 0.5;
  if (half.x + half.y + half.z > largest(search.extents)) return true;
  const axes = search.axes;
  const widths = half * d.mat3x3f(std.abs(axes.columns[0]), std.abs(axes.columns[1]), std.abs(axes.columns[2]));
  return largest(std.abs((node.min - search.centre + half) * search.axes) - widths - search.extents) <= 0;
}

/** Adds a triangle to the last run, or starts another. */
function keep(search: d.ref<Search>, triangle: Triangle, seen: Box): void {
  'use gpu';
  const isInner = middleOf(std.max(seen.max, std.neg(seen.min)) - search.$.inner) < 0;
  if (search.$.runCount === 0 || (triangle.index - search.$.run.first) >>> search.$.shift >= 32) {
    search.$.run = Run({ first: triangle.index, found: 0, inner: 0 });
    search.$.runCount++;
  }
  const bit = (triangle.index - search.$.run.first) >>> search.$.shift;
  search.$.run.found |= d.u32(1) << bit;
  search.$.run.inner |= d.u32(isInner) << bit;
  Midphase.$.leafRanges[search.$.range].runs[std.min(search.$.runCount, KEPT_RUNS) - 1] = Run(search.$.run);
}

/** Makes a walk that numbers a pair's leaves from `first`, writes them if `writes`, and returns the end. */
function walkWith(writes: boolean): (at: number, isSensing: number, first: number) => number {
  const walk = walkTreeWith<Search>(
    (search, bounds) => {
      'use gpu';
      return mayBeNear(search.$, bounds);
    },
    (search, triangle) => {
      'use gpu';
      const seen = triangleIn(triangle, search.$.centre, search.$.axes);
      if (!isNear(search.$, triangle, seen)) return;
      if (writes) {
        Midphase.$.leaves[search.$.next].pair = search.$.pair;
        Midphase.$.leaves[search.$.next].triangle = triangle.index;
      } else keep(search, triangle, boundsOfTriangle(seen));
      search.$.next++;
    },
    (search, _bounds) => {
      'use gpu';
      return Box(search.$.bounds);
    },
  );
  return (at, isSensing, first) => {
    'use gpu';
    const index = Midphase.$.leafRanges[at].pair;
    const search = d.ref(searchOf(index, isSensing));
    search.$.range = at;
    search.$.next = first;
    walk(search, Core.$.bodies[Pairs.$.pairs[index].b].data, d.vec3f());
    if (!writes) Midphase.$.leafRanges[at].runCount = search.$.runCount;
    return search.$.next;
  };
}

const count = walkWith(false);
const write = walkWith(true);

/** One listed pair. If it is with a mesh, it reserves a range of leaves, and writes only its own records. */
export const countLeaves = kernel((at, isSensing) => {
  'use gpu';
  const index = listedPair(at, isSensing);
  const pair = Pairs.$.pairs[index];
  Midphase.$.leafRanges[at].pair = index;
  let found = d.u32(0);
  if (kindOf(Core.$.bodies[pair.b].flags) === Kind.mesh) {
    if (isSensing !== 0) pair.state = SENSOR;
    if (!hasFlag(pair.state, JOINT_FILTERED)) found = count(at, isSensing, d.u32(0));
  }
  let first = d.u32(0);
  if (found > 0) first = addToCounter(Midphase.counters.leaves, found);
  Midphase.$.leafRanges[at].first = first;
  Midphase.$.leafRanges[at].end = first + found;
});

/** One listed pair: writes the leaves of its own range. */
export const listLeaves = kernel((at, isSensing) => {
  'use gpu';
  const range = Midphase.$.leafRanges[at];
  if (range.end === range.first) return;
  if (range.runCount > KEPT_RUNS) {
    write(at, isSensing, range.first);
    return;
  }
  const shift = indexShiftOf(Core.$.bodies[Pairs.$.pairs[range.pair].b].data);
  let front = range.first;
  let back = range.end;
  for (let kept = d.u32(0); kept < range.runCount; kept++) {
    const run = Run(range.runs[kept]);
    for (let bits = run.found; bits !== 0; bits &= bits - 1) {
      const bit = std.countTrailingZeros(bits);
      const isInner = (run.inner >>> bit) & 1;
      back -= isInner;
      const leaf = std.select(front, back, isInner !== 0);
      front += 1 - isInner;
      Midphase.$.leaves[leaf].pair = range.pair;
      Midphase.$.leaves[leaf].triangle = run.first + (bit << shift);
    }
  }
});

/** Runs once, before the sensors' leaves are listed. */
export const clearLeaves = kernel(() => {
  'use gpu';
  setCounter(Midphase.counters.leaves, 0);
});

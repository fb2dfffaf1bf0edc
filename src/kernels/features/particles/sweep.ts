/**
 * Continuous collision of a particle's path x(t) = start + t along, 0 ≤ t ≤ 1, taken in each collider's own frame.
 *
 * Convex shapes use conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996):
 * with the tangent plane's normal n and distance d at x(t), t ← t + (d − skin) / (−n · along). A triangle is
 * intersected with the path by its plane, and the path is then clipped by its three edges.
 *
 * A path hits a surface if it would end within half a skin of it, or beyond it, and stops a whole skin away. So a
 * particle moves only along paths that were tested, and rounding never decides its side.
 */
import { d, std } from 'typegpu';
import { Tag } from '../../collide/broadphase/bounds.ts';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { isSolidAt } from '../../core/bodies/one-way.ts';
import { NONE } from '../../core/constants.ts';
import { Box, overlaps } from '../../core/math/box.ts';
import { unrotate } from '../../core/math/quaternion.ts';
import { directionOr, largest, side, squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { MIN_DIVISOR } from '../../core/tolerances.ts';
import { walkBoxWith } from '../../queries/box-walk.ts';
import { Sweep, sweepMeshWith, sweepOf } from '../../queries/sweep.ts';
import { tangentNear } from '../../shapes/convex.ts';
import { Convex, solidOf } from '../../shapes/convex/definition.ts';
import { Kind } from '../../shapes/registry.ts';
import { walkCellsWith } from '../../shapes/storage/cells.ts';
import { isClearOfMesh } from '../../shapes/storage/clearances.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import type { Triangle } from '../../shapes/storage/triangles.ts';
import { poseAt, skinAt, spareWithin } from './colliders.ts';
import { Particles } from './state.ts';

const MAX_ADVANCES = 24;

/** The fraction of the path before the hit, and there the normal, height and skin, in the collider's frame. */
const SweepHit = d.struct({
  normal: d.vec3f,
  fraction: d.f32,
  point: d.vec3f,
  height: d.f32,
  skin: d.f32,
  slot: d.u32,
  child: d.u32,
});
export type SweepHit = d.Infer<typeof SweepHit>;

/** A path in one collider's frame, and its first hit there. */
const LocalPath = d.struct({
  start: d.vec3f,
  along: d.vec3f,
  sweep: Sweep,
  culls: d.u32,
  oneWay: d.vec3f,
  hit: SweepHit,
});
type LocalPath = d.Infer<typeof LocalPath>;

/** Conservative advancement. A particle inside the shape hits its nearest side at once, unless that is one-way. */
function sweepConvex(path: d.ref<LocalPath>, shape: Convex): void {
  'use gpu';
  const skin = path.$.hit.skin;
  let fraction = d.f32(0);
  for (let advance = 1; advance <= MAX_ADVANCES; advance++) {
    const plane = tangentNear(shape, path.$.start + path.$.along * fraction);
    const approach = -std.dot(plane.xyz, path.$.along);
    if (plane.w - approach * (1 - fraction) >= skin / 2) return;
    if (plane.w <= 1.25 * skin || advance === MAX_ADVANCES) {
      const isInside = plane.w < 0 && squared(path.$.oneWay) > 0;
      if (isInside || !isSolidAt(path.$.oneWay, plane.xyz)) return;
      path.$.hit.normal = plane.xyz;
      path.$.hit.fraction = fraction;
      path.$.hit.height = plane.w;
      return;
    }
    fraction += (plane.w - skin) / approach;
  }
}

/**
 * How far inside an edge, moved out by `margin`, a segment starts, and how much further in it ends, both times the
 * edge's length. The segment starts at 0.
 */
function insideEdge(from: d.v3f, to: d.v3f, normal: d.v3f, segment: d.v3f, margin: number): d.v2f {
  'use gpu';
  const inward = std.cross(normal, to - from);
  return d.vec2f(margin * std.length(inward) - std.dot(from, inward), std.dot(segment, inward));
}

/**
 * Clips an interval to where the function `line.x + line.y t` is positive. The slope is given, not its two ends: a GPU
 * may simplify their difference to something whose sign disagrees with their comparison.
 */
function clipped(span: d.v2f, line: d.v2f): d.v2f {
  'use gpu';
  const crossing = line.x / std.max(std.abs(line.y), MIN_DIVISOR);
  return std.select(
    d.vec2f(std.max(span.x, -crossing), span.y),
    d.vec2f(span.x, std.min(span.y, crossing)),
    line.y <= 0,
  );
}

function sweepTriangle(path: d.ref<LocalPath>, triangle: Triangle): void {
  'use gpu';
  const skin = path.$.hit.skin;
  const normal = triangle.normal;
  const signed = std.dot(path.$.start - triangle.a, normal);
  const height = std.abs(signed);
  const approach = -side(signed) * std.dot(path.$.along, normal);
  if (height - approach >= skin / 2 || (path.$.culls !== 0 && signed < 0)) return;
  if (!isSolidAt(path.$.oneWay, normal * side(signed))) return;
  const fraction = std.max(height - skin, 0) / std.max(approach, TINY);
  if (fraction > path.$.hit.fraction || (fraction === path.$.hit.fraction && triangle.number >= path.$.hit.child))
    return;
  // The part of the path within half a skin of the plane must pass over the triangle.
  const first = std.max(height - skin / 2, 0) / std.max(approach, TINY);
  const last = std.select(1, height / std.max(approach, TINY), approach > height);
  const start = path.$.start + path.$.along * first;
  const segment = path.$.along * (last - first);
  const a = triangle.a - start;
  const b = triangle.b - start;
  const c = triangle.c - start;
  let span = clipped(d.vec2f(0, 1), insideEdge(a, b, normal, segment, skin / 4));
  span = clipped(span, insideEdge(b, c, normal, segment, skin / 4));
  span = clipped(span, insideEdge(c, a, normal, segment, skin / 4));
  if (span.x > span.y) return;
  // Offset edges meet far beyond a sharp corner, so test the triangle's bounds too.
  const low = std.min(std.min(a, b), c) - std.max(segment * span.x, segment * span.y);
  const high = std.max(std.max(a, b), c) - std.min(segment * span.x, segment * span.y);
  if (largest(std.max(low, std.neg(high))) > skin) return;
  path.$.hit.normal = normal * side(signed);
  path.$.hit.fraction = fraction;
  path.$.hit.height = std.min(height, skin);
  path.$.hit.child = triangle.number;
}

const walkCells = walkCellsWith<LocalPath>(sweepTriangle);
const walkTree = sweepMeshWith<LocalPath>(sweepTriangle);

function sweepMesh(path: d.ref<LocalPath>, data: number): void {
  'use gpu';
  const from = d.vec3f(path.$.start);
  const along = d.vec3f(path.$.along);
  const extents = d.vec3f(2 * path.$.hit.skin);
  path.$.culls = d.u32(isCulled(data));
  const box = Box({ min: from + std.min(along, d.vec3f()) - extents, max: from + std.max(along, d.vec3f()) + extents });
  if (walkCells(path, data, box)) return;
  path.$.sweep = sweepOf(from, directionOr(along, d.vec3f(0, 1, 0)), extents, std.length(along));
  walkTree(path, data);
}

function localPathOf(slot: number, from: d.v3f, to: d.v3f, time: number): LocalPath {
  'use gpu';
  const collider = Particles.$.colliders[slot];
  const pose = poseAt(slot, time);
  const path = LocalPath();
  path.start = from - pose.position;
  let end = to - collider.position;
  if (collider.isMoving !== 0 || squared(collider.rotation.xyz) > 0) {
    path.start = unrotate(pose.rotation, path.start);
    end = unrotate(collider.rotation, end);
  }
  path.along = end - path.start;
  const reach = largest(std.abs(path.start)) + std.select(0, collider.radius, collider.kind === Kind.mesh);
  path.hit.skin = skinAt(from, std.min(reach, 2 * collider.radius));
  path.hit.fraction = 2;
  return path;
}

function convexOf(slot: number): Convex {
  'use gpu';
  const collider = Particles.$.colliders[slot];
  return solidOf(collider.size, collider.kind, collider.data);
}

function boxOf(from: d.v3f, to: d.v3f): Box {
  'use gpu';
  return Box({ min: std.min(from, to), max: std.max(from, to) });
}

/** A conservative test against every collider, for a world with few. If true, `firstHit` would find nothing. */
export function isSurelyClear(from: d.v3f, to: d.v3f, time: number): boolean {
  'use gpu';
  const box = boxOf(from, to);
  let isClear = true;
  for (let at = d.u32(0); at < Broadphase.$.cellStarts[Core.$.params.cellCount]; at++) {
    const entry = Broadphase.$.entries[at];
    if (isClear && overlaps(box, Box({ min: entry.min, max: entry.max }))) {
      const slot = entry.tag & Tag.slot;
      const shape = convexOf(slot);
      const path = localPathOf(slot, from, to, time);
      if (shape.kind === Kind.mesh) {
        isClear = isClearOfMesh(shape.data, path.start, path.along, path.hit.skin);
      } else {
        const plane = tangentNear(shape, path.start);
        isClear = plane.w + std.dot(plane.xyz, path.along) >= path.hit.skin;
      }
    }
  }
  return isClear;
}

const Search = d.struct({ start: d.vec3f, time: d.f32, to: d.vec3f, hit: SweepHit });

const walkColliders = walkBoxWith<d.Infer<typeof Search>>(spareWithin, (search, slot) => {
  'use gpu';
  const collider = Particles.$.colliders[slot];
  if (!overlaps(boxOf(search.$.start, search.$.to), collider.bounds)) return;
  const path = d.ref(localPathOf(slot, search.$.start, search.$.to, search.$.time));
  path.$.oneWay = d.vec3f(collider.oneWay);
  if (collider.kind === Kind.mesh) sweepMesh(path, collider.data);
  else sweepConvex(path, convexOf(slot));
  const fraction = path.$.hit.fraction;
  if (
    fraction > 1 ||
    fraction > search.$.hit.fraction ||
    (fraction === search.$.hit.fraction && slot > search.$.hit.slot)
  )
    return;
  search.$.hit = SweepHit(path.$.hit);
  search.$.hit.point = path.$.start + path.$.along * fraction;
  search.$.hit.slot = slot;
});

/** The first hit of a path from the fraction `time` of the step to its end. Its slot is `NONE` for a miss. */
export function firstHit(from: d.v3f, to: d.v3f, time: number): SweepHit {
  'use gpu';
  const search = d.ref(Search({ start: from, time, to, hit: SweepHit() }));
  search.$.hit.fraction = 2;
  search.$.hit.slot = NONE;
  walkColliders(search, boxOf(from, to));
  return SweepHit(search.$.hit);
}

/**
 * Ghost contact removal, for seams within a mesh or a compound and between bodies alike. A body that rests a little
 * sunk in one tile, or is about to land on it, would catch on the side or the edge of the next, which the first hides.
 *
 * Let one contact be on a face, with the plane N·x = h. Another contact of the same body, with the normal n, is dropped
 * if all of these hold:
 *
 *   - its shape is flush with the plane: the shape's support along N is h, within `FLUSH_TOLERANCE`
 *   - n leans away from N, toward a point of the first contact. So the face is in front of it, and n is no normal of
 *     the two shapes' union. This is Jolt's test for internal edges, with contacts in place of a mesh's topology
 *   - the body is no further under the plane than the first contact is deep, so it has not dropped into a real gap,
 *     nor more than `SEAM_DEPTH_SHARE` of its radius: a buried body keeps all of its contacts
 *
 * The first contact keeps the body above the plane for this step, where the flush shape cannot reach it. On the two sides
 * of a slight crease each contact may hide the other, and then both are kept.
 */
import { tgpu, d, std } from 'typegpu';
import { marginFor } from '../../core/bodies/flags.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate, unrotate } from '../../core/math/quaternion.ts';
import { largest, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  FLAT_COSINE,
  FLAT_SINE,
  FLUSH_ROUNDING,
  FLUSH_TOLERANCE,
  SAME_NORMAL_SINE_SQUARED,
  SEAM_DEPTH_SHARE,
  SURFACE_SPEED,
  SURFACE_SPEED_RATIO,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { coreSupport, featureOf, roundingOf } from '../../shapes/convex.ts';
import { Convex } from '../../shapes/convex/definition.ts';
import { convexOf } from '../narrowphase/input.ts';
import { GHOST, INACTIVE, POINT_COUNT } from '../pairs/constants.ts';
import { Pairs } from '../pairs/state.ts';
import { Seams, SurfacePoint } from './state.ts';

const pushContact = tgpu
  .fn(
    [d.u32, d.u32],
    d.u32,
  )('(slot, link) { return atomicExchange(&Seams.$.firstContacts[slot], link); }')
  .$uses({ Seams });

/** Whether a shape may be part of a floor to a body. Loose bodies count if it is much the faster, which spares piles. */
function isSurfaceTo(slot: number, owner: number): boolean {
  'use gpu';
  if ((Core.$.bodies[owner].flags & (Flag.dynamic | Flag.awake)) !== (Flag.dynamic | Flag.awake)) return false;
  if ((Core.$.bodies[slot].flags & (Flag.dynamic | Flag.part)) !== Flag.dynamic) return true;
  const speed = std.length(Core.$.motions[slot].velocity);
  return std.length(Core.$.motions[owner].velocity) > SURFACE_SPEED_RATIO * speed + SURFACE_SPEED;
}

/** A contact as one of its bodies sees it. `normal` is out of the surface, in the world. */
const View = d.struct({ normal: d.vec3f, pair: d.u32, own: d.u32, surface: d.u32, triangle: d.u32 });
type View = d.Infer<typeof View>;

function viewOf(index: number, isB: boolean): View {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const b = Core.$.bodies[pair.b];
  return View({
    normal: rotate(b.rotation, Pairs.$.manifolds[index].normal) * std.select(d.f32(-1), d.f32(1), isB),
    pair: index,
    own: std.select(pair.a, pair.b, isB),
    surface: std.select(pair.b, pair.a, isB),
    triangle: pair.triangle,
  });
}

function shapeAt(slot: number, triangle: number): Convex {
  'use gpu';
  const body = Core.$.bodies[slot];
  return convexOf(body.flags, body.size, body.data, triangle, false);
}

/** How far a shape reaches along a direction in the world, from a point. */
function reachAlong(slot: number, triangle: number, direction: d.v3f, origin: d.v3f): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  const shape = shapeAt(slot, triangle);
  const local = unrotate(body.rotation, direction);
  return (
    std.dot(coreSupport(shape, local) - unrotate(body.rotation, origin - body.position), local) + roundingOf(shape)
  );
}

/** Where a contact's point is on the surface at its time of impact, from an origin. */
function pointOf(view: View, k: number, origin: d.v3f): d.v3f {
  'use gpu';
  const manifold = Pairs.$.manifolds[view.pair];
  const b = Pairs.$.pairs[view.pair].b;
  const point = manifold.points[k];
  const separation = point.w - std.dot(manifold.normal, manifold.arm - Pairs.$.pairs[view.pair].offset);
  const local = point.xyz + (manifold.arm + manifold.normal * separation) * d.f32(view.surface === b);
  return Core.$.bodies[view.surface].position - origin + rotate(Core.$.bodies[b].rotation, local);
}

/** How far a contact's points reach along a direction, from an origin. */
function pointsAlong(view: View, direction: d.v3f, origin: d.v3f): number {
  'use gpu';
  let reach = d.f32(-FAR);
  for (let k = d.u32(0); k < (Pairs.$.pairs[view.pair].state & POINT_COUNT); k++)
    reach = std.max(reach, std.dot(pointOf(view, k, origin), direction));
  return reach;
}

/** One pair: if it has a contact, pushes it atomically on to the list of each body to which the other is a surface. */
export const listSurfaceContacts = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  for (const end of tgpu.unroll(std.range(2))) Seams.$.surfacePoints[index][end].next = NONE;
  if (Pairs.$.keys[index] === INACTIVE || (pair.state & POINT_COUNT) === 0) return;
  for (const end of tgpu.unroll(std.range(2))) {
    const owner = std.select(pair.ownerA, pair.ownerB, end === 1);
    if (isSurfaceTo(std.select(pair.b, pair.a, end === 1), owner)) {
      const view = viewOf(index, end === 1);
      Seams.$.surfacePoints[index][end] = SurfacePoint({
        next: pushContact(owner, 2 * index + end + 1),
        normal: view.normal,
        gap: Pairs.$.manifolds[index].points[0].w,
        point: pointOf(view, d.u32(0), d.vec3f()),
      });
    }
  }
});

/**
 * A quick test that rules out most of a pile. A hidden contact's point is not above the face's plane, as its shape is
 * flush, nor further under it than the body is, plus its gap. The plane may lean a little from the contact's normal.
 */
function mayHide(face: SurfacePoint, suspect: SurfacePoint, radius: number): boolean {
  'use gpu';
  if (squared(face.normal - suspect.normal) < SAME_NORMAL_SINE_SQUARED) return false;
  const offset = suspect.point - face.point;
  const height = std.dot(offset, face.normal);
  const rounding = 2 * FLUSH_ROUNDING * largest(std.abs(face.point)) + 2 * WELD_SHARE * radius;
  const slack = 2 * FLUSH_TOLERANCE + rounding + FLAT_SINE * std.length(offset);
  return height < slack && height > -std.abs(face.gap) - std.abs(suspect.gap) - slack;
}

function hides(face: View, suspect: View): boolean {
  'use gpu';
  const rotation = Core.$.bodies[face.surface].rotation;
  const feature = featureOf(shapeAt(face.surface, face.triangle), unrotate(rotation, face.normal));
  const up = rotate(rotation, feature.normal);
  const isFace = feature.corners > 2 && std.dot(up, face.normal) > FLAT_COSINE;
  if (!isFace || squared(suspect.normal - up) < squared(face.normal - up) + SAME_NORMAL_SINE_SQUARED) return false;

  const origin = Core.$.bodies[suspect.own].position;
  const radius = Core.$.bodies[suspect.own].radius;
  const lean = suspect.normal - up * std.dot(suspect.normal, up);
  const tolerance = std.min(FLUSH_TOLERANCE, marginFor(radius)) + FLUSH_ROUNDING * largest(std.abs(origin));
  const ahead = pointsAlong(face, lean, origin) - std.dot(pointOf(suspect, d.u32(0), origin), lean);
  if (ahead <= tolerance * squared(lean)) return false;

  const level = reachAlong(face.surface, face.triangle, up, origin);
  if (std.abs(reachAlong(suspect.surface, suspect.triangle, up, origin) - level) > tolerance) return false;
  // A merged manifold has points from other triangles than its own. They are exact only to the weld distance.
  const ceiling = level + tolerance + WELD_SHARE * radius;
  if (suspect.triangle !== NONE && pointsAlong(suspect, up, origin) > ceiling) return false;
  const depth = level + reachAlong(suspect.own, d.u32(NONE), std.neg(up), origin);
  const sunk = std.clamp(-Pairs.$.manifolds[face.pair].points[0].w, 0, SEAM_DEPTH_SHARE * radius);
  return depth <= sunk + tolerance;
}

/** Whether the first contact hides the second, and is not hidden by it. A loop, so that `hides` is compiled once. */
function hidesAlone(first: View, second: View): boolean {
  'use gpu';
  let face = View(first);
  let suspect = View(second);
  for (let turn = 0; turn < 2; turn++) {
    if (!hides(face, suspect)) return turn === 1;
    face = View(second);
    suspect = View(first);
  }
  return false;
}

/** One pair: writes only its own key, if any contact of its bodies hides its own. So the lists' order does not matter. */
export const findGhosts = kernel((index) => {
  'use gpu';
  for (let end = d.u32(0); end < 2; end++) {
    if (Seams.$.surfacePoints[index][end].next === NONE) continue;
    const own = Seams.$.surfacePoints[index][end];
    const owner = std.select(Pairs.$.pairs[index].ownerA, Pairs.$.pairs[index].ownerB, end === 1);
    let link = std.atomicLoad(Seams.$.firstContacts[owner]);
    while (link !== 0) {
      const other = (link - 1) >>> 1;
      if (
        mayHide(Seams.$.surfacePoints[other][(link - 1) & 1], own, Core.$.bodies[owner].radius) &&
        hidesAlone(viewOf(other, (link & 1) === 0), viewOf(index, end === 1))
      ) {
        Pairs.$.keys[index] = GHOST;
        return;
      }
      link = Seams.$.surfacePoints[other][(link - 1) & 1].next;
    }
  }
});

/**
 * Ghost contact removal, for seams within a mesh or a compound and between bodies alike. A body that rests a little
 * sunk in one tile, or is about to land on it, would catch on the side or the edge of the next, which the first hides.
 *
 * Let one contact be on a face, with the plane N·x = h. Another contact of the same body, with the normal n, is dropped
 * if all of these hold:
 *
 *   - its shape is not smooth all over, as a ball is, which has nothing to catch on
 *   - its shape is flush with the plane: the shape's support along N is h, within `FLUSH_TOLERANCE`
 *   - n leans away from N, toward a point of the first contact. So the face is in front of it, and n is no normal of
 *     the two shapes' union. This is Jolt's test for internal edges, with contacts in place of a mesh's topology
 *   - the body is no further under the plane than the first contact is deep, so it has not dropped into a real gap,
 *     nor more than `SEAM_DEPTH_SHARE` of its radius: a buried body keeps all of its contacts
 *   - if they are contacts of two parts or triangles of the body, the second lies on the plane and n is too steep to hold
 *     it up. The first does not stop it swinging down
 *   - where the surface bends, the first contact has the body's lowest point, and the second is near enough to trip it.
 *     On rolling ground, nearly flush triangles bear the corners that the first one's face does not reach
 *
 * The first contact keeps the body above the plane for this step, where the flush shape cannot reach it. On the two sides
 * of a slight crease each contact may hide the other, and then both are kept.
 */
import { d, std } from 'typegpu';
import { isDynamic } from '../../core/bodies/filter.ts';
import { kindOf, marginFor } from '../../core/bodies/flags.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { kernel, type Kernel } from '../../core/kernel.ts';
import { pushOn } from '../../core/lists.ts';
import { rotate, unrotate } from '../../core/math/quaternion.ts';
import { flattened, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  FLAT_COSINE,
  FLUSH_TOLERANCE,
  LOOSE_SEAM_COSINE,
  SAME_NORMAL_SINE_SQUARED,
  SEAM_DEPTH_SHARE,
  SLOPE_COSINE,
  SUPPORTING_COSINE,
  SWING_ERROR_SHARE,
  TOUCHING_BAND,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { featureOf } from '../../shapes/convex.ts';
import { isSmooth } from '../../shapes/kinds.ts';
import { POINT_COUNT } from '../pairs/constants.ts';
import { Pairs } from '../pairs/state.ts';
import { FIRST_LINK, needsSearch, Seams, TouchedFace } from '../pairs/surfaces.ts';
import {
  leastGapOf,
  ownerOf,
  pointsAlong,
  reachAlong,
  roundingIn,
  shapeAt,
  touchOf,
  View,
  viewOf,
  type Touch,
} from './views.ts';

const pushFace = pushOn('Seams.$.firstFaces[list]', { Seams });

/** Writes the record of the face that a contact is on, and returns whether there is one. */
export function recordFace(view: View, isTumbling: boolean): boolean {
  'use gpu';
  const touch = touchOf(view);
  const rotation = Core.$.bodies[view.surface].rotation;
  const feature = featureOf(shapeAt(view.surface, view.triangle), unrotate(rotation, touch.normal));
  const up = rotate(rotation, feature.normal);
  const face = TouchedFace({ up, level: FAR, gap: touch.gap, lean: squared(touch.normal - up), next: 0 });
  // A tumbling body may come at the face only after it has passed through the plane beside it.
  const holds = !isTumbling || touch.gap < TOUCHING_BAND;
  const isOnFace = holds && feature.corners > 2 && std.dot(up, touch.normal) > FLAT_COSINE;
  if (isOnFace) face.level = reachAlong(view.surface, view.triangle, up, view.origin);
  Seams.$.touchedFaces[view.pair][view.end] = TouchedFace(face);
  return isOnFace;
}

/** Pushes the face that a contact is on atomically on to its body's list. */
function listFace(view: View, isTumbling: boolean, _travel: d.v3f): void {
  'use gpu';
  if (!recordFace(view, isTumbling)) return;
  Seams.$.touchedFaces[view.pair][view.end].next = pushFace(view.origin, FIRST_LINK + 2 * view.pair + view.end);
}

/** Makes a kernel that takes one entry of `surfacePairs`, and visits its contacts at each end that is searched. */
function overContacts(visit: (view: View, isTumbling: boolean, travel: d.v3f) => void): Kernel {
  return kernel((at) => {
    'use gpu';
    const entry = Seams.$.surfacePairs[at].word;
    for (let end = d.u32(0); end < 2; end++) {
      if (((entry >>> end) & 1) === 0 || !needsSearch(ownerOf(entry >>> 3, end))) continue;
      for (let index = entry >>> 3; index !== NONE; index = Pairs.$.pairs[index].next)
        if ((Pairs.$.pairs[index].state & POINT_COUNT) > 0)
          visit(viewOf(index, end), (entry & 4) !== 0, Seams.$.surfacePairs[at].travel * (1 - 2 * d.f32(end)));
    }
  });
}

export const listTouchedFaces = overContacts(listFace);

/**
 * A quick test that rules out most of a pile. A hidden contact's point is on a flush shape, to within its gap. So it is
 * not above the face's plane, nor further under it than the body is.
 */
function mayHide(face: TouchedFace, suspect: Touch, slack: number): boolean {
  'use gpu';
  const height = std.dot(suspect.point, face.up) - face.level;
  const outside = std.max(height, -height - std.abs(face.gap)) - std.abs(suspect.gap) - slack;
  return std.max(outside, face.lean + SAME_NORMAL_SINE_SQUARED - squared(suspect.normal - face.up)) <= 0;
}

/** Whether the surface slopes on from a face to where a contact is, and is neither level with it nor a side. */
function isBent(suspect: View, face: TouchedFace): boolean {
  'use gpu';
  const up = Seams.$.touchedFaces[suspect.pair][suspect.end].up;
  return squared(up - face.up) > SAME_NORMAL_SINE_SQUARED && std.dot(up, face.up) > SLOPE_COSINE;
}

/**
 * Whether a contact could hold the body up, but is so much further than a face that no sliding closes it first in this step.
 * It can trip nothing then, and is needed if the body tips about the face's contact.
 */
function isLater(suspect: Touch, face: TouchedFace, travel: d.v3f): boolean {
  'use gpu';
  const cosine = std.dot(suspect.normal, face.up);
  const gap = suspect.gap + std.min(std.dot(travel, flattened(suspect.normal, face.up)), 0);
  return cosine > SUPPORTING_COSINE && gap > (std.max(face.gap, 0) + FLUSH_TOLERANCE) * cosine;
}

function hides(hider: View, suspect: View, slack: number): boolean {
  'use gpu';
  const face = Seams.$.touchedFaces[hider.pair][hider.end];
  const touch = touchOf(suspect);
  // A surface that faces the other way is the far side of a sandwich, however flush it is.
  if (!mayHide(face, touch, slack) || std.dot(touch.normal, face.up) < -FLAT_COSINE) return false;

  // A loose neighbour is flush only by chance, and may not bear the load. A patch that hardly leans can trip nothing.
  const isLoose = Core.$.bodies[ownerOf(hider.pair, 1 - hider.end)].inverseMass > 0;
  const isPatch = (Pairs.$.pairs[suspect.pair].state & POINT_COUNT) > 1;
  if (isLoose && isPatch && std.dot(touch.normal, face.up) > LOOSE_SEAM_COSINE) return false;

  const radius = Core.$.bodies[std.select(suspect.surface, suspect.own, isDynamic(suspect.own))].radius;
  const lean = flattened(touch.normal, face.up);
  const tolerance = std.min(FLUSH_TOLERANCE, marginFor(radius)) + std.max(roundingIn(hider), roundingIn(suspect));
  if (pointsAlong(hider, lean) - std.dot(touch.point, lean) <= tolerance * squared(lean)) return false;

  if (std.abs(reachAlong(suspect.surface, suspect.triangle, face.up, suspect.origin) - face.level) > tolerance)
    return false;
  // A merged manifold has points from other triangles than its own. They are exact only to the weld distance, and
  // `pointOf` leaves out how the body turns before it hits.
  const ceiling = face.level + tolerance + WELD_SHARE * radius + SWING_ERROR_SHARE * std.max(touch.gap, 0);
  if (suspect.triangle !== NONE && pointsAlong(suspect, face.up) > ceiling) return false;
  let depth = face.level + reachAlong(suspect.own, suspect.ownTriangle, std.neg(face.up), suspect.origin);
  // Where the mesh is the body's own, those other triangles may reach further under the plane.
  if (suspect.ownTriangle !== NONE) {
    const onMesh = viewOf(suspect.pair, d.u32(0));
    onMesh.origin = suspect.origin;
    depth = std.max(depth, 2 * face.level - ceiling + pointsAlong(onMesh, std.neg(face.up)));
  }
  const areOfTwo = hider.own !== suspect.own || suspect.ownTriangle !== NONE;
  if (areOfTwo && (depth < -tolerance || std.dot(touch.normal, face.up) > SUPPORTING_COSINE)) return false;
  // A mesh may bend beyond a triangle that is level with the face, as at a ridge.
  const mayBend = isBent(suspect, face) || (suspect.triangle !== NONE && suspect.surface === hider.surface);
  if (hider.own === suspect.own && mayBend && leastGapOf(hider) > std.max(-depth, 0) + tolerance) return false;
  return depth <= std.clamp(-face.gap, 0, SEAM_DEPTH_SHARE * radius) + tolerance;
}

/** Whether the first contact hides the second, and is not hidden by it. A loop, so that `hides` is compiled once. */
function hidesAlone(first: View, second: View, slack: number): boolean {
  'use gpu';
  let hider = View(first);
  let suspect = View(second);
  for (let turn = 0; turn < 2; turn++) {
    if (!hides(hider, suspect, slack)) return turn === 1;
    hider = View(second);
    suspect = View(first);
  }
  return false;
}

/** How far off a face's plane a contact that it hides may be, for a body of this radius. */
export function slackFor(view: View, radius: number): number {
  'use gpu';
  return 2 * (FLUSH_TOLERANCE + (roundingIn(view) + WELD_SHARE * radius));
}

/** Whether a contact is hidden by the one at `link`: twice a pair's slot, plus the end that sees it. */
export function isHiddenBy(link: number, view: View, touch: Touch, slack: number, travel: d.v3f): boolean {
  'use gpu';
  const face = Seams.$.touchedFaces[link >>> 1][link & 1];
  const isSuspect = mayHide(face, touch, slack) && !(isLater(touch, face, travel) && isBent(view, face));
  return isSuspect && hidesAlone(viewOf(link >>> 1, link & 1), view, slack);
}

function dropIfHidden(view: View, _isTumbling: boolean, travel: d.v3f): void {
  'use gpu';
  if (isSmooth(kindOf(Core.$.bodies[view.surface].flags))) return;
  const slack = slackFor(view, Core.$.bodies[view.origin].radius);
  const touch = touchOf(view);
  let link = std.atomicLoad(Seams.$.firstFaces[view.origin]);
  while (link >= FIRST_LINK) {
    const at = link - FIRST_LINK;
    if (isHiddenBy(at, view, touch, slack, travel)) {
      Pairs.$.pairs[view.pair].state &= ~d.u32(POINT_COUNT);
      return;
    }
    link = Seams.$.touchedFaces[at >>> 1][at & 1].next;
  }
}

/** Writes only the states of its own contacts, which no other invocation reads. So the lists' order does not matter. */
export const dropGhosts = overContacts(dropIfHidden);

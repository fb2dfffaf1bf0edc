/** A manifold against one triangle of a mesh, which has two sides, and edges that its neighbours may hide. */
import { d, std } from 'typegpu';
import { side } from '../../core/math/vector.ts';
import { BACK_FACE_COSINE, FLAT_COSINE, SAME_SIDE_COSINE, SLOP } from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import { noPoints, type ContactPoints } from '../reduce/points.ts';
import { isOver } from './clip-outlines.ts';
import { differenceOf, supportOfA, type Difference } from './difference.ts';
import type { CollisionInput } from './input.ts';
import { isTrueNormal } from './internal-edges.ts';
import { manifoldFrom, Start, weldDistanceOf } from './manifold.ts';
import { alignmentOf, outlineOf } from './outline.ts';

/**
 * Whether the closest point is inside a face of A, too far from its edges to leave it in this step. That face's normal
 * is then right, whatever the mesh is like there.
 */
function isWithinFace(input: CollisionInput, difference: Difference, nearest: ContactPoints): boolean {
  'use gpu';
  const face = outlineOf(input.a, difference.axes, d.vec3f(), nearest.normal);
  if (face.feature.corners < 3 || alignmentOf(face) < FLAT_COSINE || nearest.gap < -input.shallow) return false;
  return isOver(face, nearest.normal, nearest.points[0].xyz, -input.reach);
}

/**
 * A long body that reaches over a ridge can be on top of a triangle while its centre is under that one's plane. So its
 * closest point tells its side. If that is deep, it has only one vote of three, with the centre and the other contacts.
 */
export function sideOf(input: CollisionInput, nearest: ContactPoints): number {
  'use gpu';
  const cosine = -std.dot(input.b.triangle.normal, nearest.normal);
  const clear = std.select(0, side(cosine), std.abs(cosine) > SAME_SIDE_COSINE);
  const told = std.select(std.sign(clear + input.side + input.usualSide), clear, nearest.gap > -input.shallow);
  return std.select(input.side, told, input.isSideGuessed !== 0 && told !== 0);
}

/** Turns the closest points of a convex shape and a triangle into a manifold, which may have no points. */
export function buildTriangleManifold(input: CollisionInput, nearest: ContactPoints): ContactPoints {
  'use gpu';
  if (nearest.gap > input.reach) return noPoints(nearest.normal, nearest.gap);
  const difference = differenceOf(input);
  const up = input.b.triangle.normal * input.side;
  const facing = -std.dot(up, nearest.normal);
  const isBehind = std.min(input.side, BACK_FACE_COSINE + facing) < 0;
  const isPassing = nearest.gap * d.f32(input.passing) < -SLOP;
  if (isCulled(input.mesh) && (isBehind || isPassing)) return noPoints(nearest.normal, nearest.gap);

  const start = Start({ normal: nearest.normal, witness: nearest.points[0], isFaceOnly: false });
  const onTriangle = input.offset + start.witness.xyz + nearest.normal * start.witness.w;
  const outward = std.neg(nearest.normal);
  // A valley's crease is convex from behind, where a thin shape that has sunk past its middle is nearest.
  start.isFaceOnly =
    facing < -SAME_SIDE_COSINE ||
    !isTrueNormal(input.mesh, input.b.triangle, onTriangle, outward, weldDistanceOf(difference));
  if (start.isFaceOnly && facing > 0 && facing < FLAT_COSINE)
    start.isFaceOnly = !isWithinFace(input, difference, nearest);
  if (start.isFaceOnly) {
    const lowest = supportOfA(difference, std.neg(up)) - up * roundingOf(input.a);
    start.normal = std.neg(up);
    start.witness = d.vec4f(lowest, std.dot(lowest + (input.offset - input.b.triangle.a), up));
  }
  const manifold = manifoldFrom(input, nearest, start);
  // Beside a ridge, a body can be on both sides of a triangle's plane. A point far deeper than the shapes overlap shows that.
  const isWrongSide = nearest.gap > -input.shallow && manifold.points[0].w < 2 * (std.min(nearest.gap, 0) - SLOP);
  if (isWrongSide && input.isSideGuessed !== 0) return noPoints(nearest.normal, nearest.gap);
  return manifold;
}

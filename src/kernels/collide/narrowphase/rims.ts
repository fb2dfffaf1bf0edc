/**
 * A disc that wobbles or slaps down touches far round its rim from where it did a step before. Four points leave most of a
 * rim between them, which would sink in. So the point that will be lowest at the end of the step takes the place of one.
 */
import { d, std } from 'typegpu';
import { squared } from '../../core/math/vector.ts';
import { FLAT_CONE_COSINE, RIM_DIP_SHARE } from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { isRound } from '../../shapes/kinds.ts';
import { addWeighted, Spareness } from '../reduce/four-points.ts';
import { isPoint, type ContactPoints } from '../reduce/points.ts';
import { isOver } from './clip-outlines.ts';
import { differenceOf, supportOfA } from './difference.ts';
import type { CollisionInput } from './input.ts';
import type { Outline } from './outline.ts';

/** Whether a feature is a face with more corners than its manifold can hold, or the side of a nearly flat cone. */
export function hasOpenRim(outline: Outline, manifold: ContactPoints): boolean {
  'use gpu';
  const feature = outline.feature;
  const isFlatCone =
    isRound(outline.shape.kind) && feature.corners === 2 && std.abs(feature.normal.y) > FLAT_CONE_COSINE;
  return std.select(feature.corners > 4 && isPoint(manifold.points[3]), isPoint(manifold.points[0]), isFlatCone);
}

/** Adds A's support point for the end of the step, if that lies over B's outline. */
export function addLandingPoint(
  result: d.ref<ContactPoints>,
  input: CollisionInput,
  b: Outline,
  weldDistance: number,
): void {
  'use gpu';
  const normal = d.vec3f(result.$.normal);
  const tilt = std.cross(normal, input.swing);
  const least = RIM_DIP_SHARE * input.shallow;
  if (squared(tilt) * squared(input.a.size) < least * least) return;
  const point = supportOfA(differenceOf(input), normal + tilt) + normal * roundingOf(input.a);
  if (!isOver(b, normal, point, d.f32(0))) return;
  const deepest = d.vec4f(result.$.points[0]);
  const gap = deepest.w + std.max(std.dot(deepest.xyz - point, normal), 0);
  addWeighted(result, d.vec4f(point, gap), weldDistance, Spareness({ points: d.vec4f(1), candidate: 0 }));
}

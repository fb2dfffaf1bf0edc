import { d } from 'typegpu';
import { FAR } from '../../core/constants.ts';

/** The contact points of two shapes, or their closest points. Vectors are along B's axes. */
export const ContactPoints = d.struct({
  /** From A to B. */
  normal: d.vec3f,
  /** The separation along the normal: minus the depth, or at most the distance. */
  gap: d.f32,
  /** On A's surface, from its centre, with the separation in w. The first is the deepest; unused ones are `FAR`. */
  points: d.arrayOf(d.vec4f, 4),
});
export type ContactPoints = d.Infer<typeof ContactPoints>;

export const NO_POINT = d.vec4f(0, 0, 0, FAR);

export function isPoint(point: d.v4f): boolean {
  'use gpu';
  return point.w < FAR / 2;
}

export function singlePoint(normal: d.v3f, point: d.v3f, gap: number): ContactPoints {
  'use gpu';
  return ContactPoints({
    normal,
    gap,
    points: [d.vec4f(point, gap), d.vec4f(NO_POINT), d.vec4f(NO_POINT), d.vec4f(NO_POINT)],
  });
}

export function noPoints(normal: d.v3f, gap: number): ContactPoints {
  'use gpu';
  const result = singlePoint(normal, d.vec3f(), gap);
  result.points[0] = d.vec4f(NO_POINT);
  return result;
}

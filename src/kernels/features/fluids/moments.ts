/** The moments of a quantity that is spread over a body, up to the second: Σw, Σw r and Σw r rᵀ. */
import { d } from 'typegpu';

export const Moments = d.struct({ first: d.vec3f, weight: d.f32, diagonal: d.vec3f, offDiagonal: d.vec3f });
export type Moments = d.Infer<typeof Moments>;

/** How many numbers it has. */
export const MOMENTS = 10;

/** Of a weight at a point, which is spread evenly about that with this variance along each axis. */
export function momentsAt(weight: number, point: d.v3f, variance: number): Moments {
  'use gpu';
  const first = point * weight;
  return Moments({
    first,
    weight,
    diagonal: first * point + d.vec3f(weight * variance),
    offDiagonal: first.yzx * point.zxy,
  });
}

/** Of a weight that fills a triangle (`corners` 3, with `apex` 0) or a tetrahedron (4). */
export function momentsOfSimplex(weight: number, corners: number, a: d.v3f, b: d.v3f, c: d.v3f, apex: d.v3f): Moments {
  'use gpu';
  const sum = a + b + c + apex;
  const factor = weight / (corners * (corners + 1));
  return Moments({
    first: sum * (weight / corners),
    weight,
    diagonal: (a * a + b * b + c * c + apex * apex + sum * sum) * factor,
    offDiagonal: (a.yzx * a.zxy + b.yzx * b.zxy + c.yzx * c.zxy + apex.yzx * apex.zxy + sum.yzx * sum.zxy) * factor,
  });
}

export function sumOfMoments(p: Moments, q: Moments): Moments {
  'use gpu';
  return Moments({
    first: p.first + q.first,
    weight: p.weight + q.weight,
    diagonal: p.diagonal + q.diagonal,
    offDiagonal: p.offDiagonal + q.offDiagonal,
  });
}

/** With the weights multiplied by `factor`, and the positions by `scale`. */
export function scaledMoments(moments: Moments, factor: number, scale: number): Moments {
  'use gpu';
  return Moments({
    first: moments.first * (factor * scale),
    weight: moments.weight * factor,
    diagonal: moments.diagonal * (factor * scale * scale),
    offDiagonal: moments.offDiagonal * (factor * scale * scale),
  });
}

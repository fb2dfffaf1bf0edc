/** A body's articulated inverse inertia: its response while some constraints hold, as in Featherstone's algorithm. */
import { d } from 'typegpu';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { Symmetric, transform } from '../../core/math/symmetric.ts';

/** A symmetric 6 by 6 matrix: the blocks [linear, coupling; couplingᵀ, angular]. */
export const InverseInertia = d.struct({ linear: Symmetric, coupling: d.mat3x3f, angular: Symmetric });
export type InverseInertia = d.Infer<typeof InverseInertia>;

/** That of a free body, given its inverse mass along each axis, and its inverse inertia. */
export function inverseInertiaFrom(linear: d.v3f, diagonal: d.v3f, offDiagonal: d.v3f): InverseInertia {
  'use gpu';
  return InverseInertia({
    linear: Symmetric({ diagonal: linear, offDiagonal: d.vec3f() }),
    coupling: d.mat3x3f(),
    angular: Symmetric({ diagonal, offDiagonal }),
  });
}

export function responseBy(inverse: InverseInertia, impulse: SpatialVector): SpatialVector {
  'use gpu';
  return SpatialVector({
    linear:
      transform(inverse.linear.diagonal, inverse.linear.offDiagonal, impulse.linear) +
      inverse.coupling * impulse.angular,
    angular:
      impulse.linear * inverse.coupling +
      transform(inverse.angular.diagonal, inverse.angular.offDiagonal, impulse.angular),
  });
}

function plusOuter(matrix: Symmetric, column: d.v3f, row: d.v3f): Symmetric {
  'use gpu';
  return Symmetric({
    diagonal: matrix.diagonal + column * row,
    offDiagonal: matrix.offDiagonal + column.yzx * row.zxy,
  });
}

/** W − w wᵀ mass. */
export function stiffened(inverse: InverseInertia, response: SpatialVector, mass: number): InverseInertia {
  'use gpu';
  const scaled = plusScaled(SpatialVector(), response, -mass);
  const row = response.angular;
  return InverseInertia({
    linear: plusOuter(inverse.linear, scaled.linear, response.linear),
    coupling: inverse.coupling + d.mat3x3f(scaled.linear * row.x, scaled.linear * row.y, scaled.linear * row.z),
    angular: plusOuter(inverse.angular, scaled.angular, row),
  });
}

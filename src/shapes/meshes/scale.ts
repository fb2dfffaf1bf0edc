/** A scaled copy of a mesh. It has only a header and bounds of its own, and kernels scale the rest as they read it. */
import { MeshWord, NODE_ROWS } from '../../kernels/shapes/storage/constants.ts';
import { byAxis, length, tripleAt } from '../../math/algebra.ts';
import type { PreparedShape } from '../core/prepared.ts';
import type { Shape, Vector } from '../core/shape.ts';

/** The format is described in `kernels/shapes/storage/bvh.ts`. */
export function scaledMesh(basis: PreparedShape, source: Shape, factors: Vector): PreparedShape {
  const geometry = basis.geometry!.slice(0, 8 * NODE_ROWS);
  const floats = new Float32Array(geometry.buffer);
  floats.set(factors, MeshWord.scale);
  const scale = tripleAt(floats, MeshWord.scale);
  for (let axis = 0, low = 4 * NODE_ROWS; axis < 3; axis++, low++) {
    const ends = [floats[low] * scale[axis], floats[low + 4] * scale[axis]];
    [floats[low], floats[low + 4]] = [Math.min(...ends), Math.max(...ends)];
  }
  const size = byAxis((axis) => Math.fround(basis.size[axis] * Math.abs(scale[axis])));
  return { ...basis, source, size, radius: length(size), geometry, basis, original: basis };
}

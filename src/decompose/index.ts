/** `scree/decompose`: approximate convex decomposition. */
import type { CompoundShape } from '../shapes/core/shape.ts';
import { decomposed, type DecomposeOptions, type TriangleMesh } from './compound.ts';

export type { DecomposeOptions, TriangleMesh };

/** A compound of hulls in the place of any mesh, for a dynamic body. It is plain data, and the same on every machine. */
export async function decompose(mesh: TriangleMesh, options?: DecomposeOptions): Promise<CompoundShape> {
  return decomposed('decompose', mesh, options);
}

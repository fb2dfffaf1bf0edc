import { Kind } from '../../generated/layout.ts';
import type { Pose, Triple } from '../../math/algebra.ts';
import type { ChildMaterial, Shape } from './shape.ts';

/** A shape as kernels take it. Its own frame is at its centre of mass, along its principal axes. */
export interface PreparedShape {
  /** A copy that the caller cannot change. */
  readonly source: Shape;
  readonly kind: number;
  /** The pose, in its own frame, of the frame that the caller described it in. */
  readonly origin: Pose;
  /** Half extents or radii. For a capsule or cylinder: radius, half height, radius. Otherwise a box that holds it. */
  readonly size: Triple;
  /** Of the bounding sphere about the centre of mass. */
  readonly radius: number;
  readonly volume: number;
  /** Moments of inertia of one kilogram. */
  readonly moments: Triple;
  /** Rows of four words for the `geometry` buffer, in the formats of `kernels/shapes/storage/`. */
  readonly geometry?: Uint32Array;
  /** Which of those rows `Body.data` names. Default 0. */
  readonly dataRow?: number;
  /** What it shares with its scaled copies. Holding it keeps it in the cache. */
  readonly basis?: object;
  /** Of a scaled mesh: the mesh whose rows it reads. */
  readonly original?: PreparedShape;
  /** Of a compound: whether any part is a mesh, and whether any has a density of its own. */
  readonly hasMesh?: boolean;
  readonly hasDensities?: boolean;
  /** A compound's convex parts, with nesting flattened. */
  readonly parts?: readonly Part[];
}

/** `pose` takes the part's own frame into the compound's. */
export interface Part {
  readonly shape: PreparedShape;
  readonly pose: Pose;
  /** Absent if it has nothing of its own. */
  readonly material?: ChildMaterial;
}

export interface Triangles {
  readonly vertices: Float32Array;
  /** Three vertices for each triangle. */
  readonly indices: Uint32Array;
  readonly isCulled: boolean;
}

/** Rows with a convex radius in one more row before them, where `storedRounding` finds it. */
export function withRounding(rows: Uint32Array, rounding: number): Pick<PreparedShape, 'geometry' | 'dataRow'> {
  const geometry = new Uint32Array(4 + rows.length);
  new Float32Array(geometry.buffer)[0] = rounding;
  geometry.set(rows, 4);
  return { geometry, dataRow: 1 };
}

/** A mesh or a plane. It has no mass and no support points, so it cannot be dynamic, be cast, or meet another. */
export function isScenery({ kind, hasMesh }: PreparedShape): boolean {
  return kind === Kind.mesh || kind === Kind.plane || hasMesh === true;
}

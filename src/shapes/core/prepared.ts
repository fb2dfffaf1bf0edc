import { Kind } from '../../generated/layout.ts';
import type { Pose, Triple } from '../../math/algebra.ts';
import type { Solid } from './mass.ts';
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
  /** Of a compound: its children, and the number that the next one gets. */
  readonly children?: ChildTrie;
  readonly nextNumber?: number;
  /** Whether its description has `nextNumber`, as that of a compound whose children have been edited does. */
  readonly isEdited?: boolean;
  /** Of a scaled compound, whose `basis` is the same compound without it. */
  readonly scale?: Triple;
  /** Of a scaled mesh: the mesh whose rows it reads. */
  readonly original?: PreparedShape;
}

/** What a body's record holds of a shape. */
export type CentredShape = Omit<PreparedShape, 'source' | 'moments'>;

/** A convex shape or a mesh within a compound. */
export interface Part {
  readonly shape: PreparedShape;
  /** Takes the part's own frame into the one that the compound was described in. */
  readonly pose: Pose;
  /** Absent if it has nothing of its own. */
  readonly material?: ChildMaterial;
  /** Holds it, in that same frame. */
  readonly box: Box;
  /** The number of the child that it belongs to. */
  readonly number: number;
}

/** A child as it was described, so `pose` is that of its shape's origin. */
export interface Placement {
  readonly shape: PreparedShape;
  readonly pose: Pose;
  readonly material?: ChildMaterial;
}

/** A numbered child of a compound. It has one part, unless it is a compound itself. */
export interface Child extends Placement {
  readonly number: number;
  readonly parts: readonly Part[];
}

export interface Box {
  readonly min: Triple;
  readonly max: Triple;
}

/** A compound's children by number, with sums over their parts. See `child-trie.ts`. */
export interface ChildTrie extends Box {
  /** Each item covers `2^shift` numbers. They are children if that is 1. */
  readonly shift: number;
  readonly items: readonly (ChildTrie | Child | undefined)[];
  readonly partCount: number;
  readonly volume: number;
  /** Whether any part is a mesh, and whether any has its own density, group or mask, or sensor flag. */
  readonly hasMesh: boolean;
  readonly hasDensities: boolean;
  readonly hasMasks: boolean;
  readonly hasSensors: boolean;
  /** The mass of the parts that have their own density, and the volume of those that take the body's. */
  readonly own: Solid;
  readonly shared: Solid;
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
export function isScenery({ kind, children }: PreparedShape): boolean {
  return kind === Kind.mesh || kind === Kind.plane || children?.hasMesh === true;
}

/** `[x, y, z]`, as an array or a typed array. */
export type Vector = ArrayLike<number>;
/** `[x, y, z, w]`, as an array or a typed array. It need not have unit length. */
export type Quaternion = ArrayLike<number>;

/** What a compound's child may have of its own. Each means what it does on a body, and defaults to the body's. */
export interface ChildMaterial {
  /** May be 0, for a child that adds no mass. */
  readonly density?: number;
  readonly friction?: number;
  readonly staticFriction?: number;
  readonly restitution?: number;
  readonly rollingResistance?: number;
  readonly spinningResistance?: number;
  readonly frictionCombine?: 'average' | 'min' | 'max' | 'multiply';
  readonly restitutionCombine?: 'average' | 'min' | 'max' | 'multiply';
  /** In the body's frame, however the child is turned. */
  readonly surfaceVelocity?: Vector;
  readonly particles?: { readonly bounce?: number; readonly drag?: number };
  readonly group?: number;
  readonly mask?: number;
  readonly sensor?: boolean;
}

export interface CompoundChild extends ChildMaterial {
  /** Any shape but a plane. With a mesh, the body cannot be dynamic. */
  readonly shape: Shape;
  readonly position?: Vector;
  readonly rotation?: Quaternion;
  /**
   * What hits, contacts and events call it. Numbers must rise along the list. Default: the next, or for a compound, one
   * for each of its parts.
   */
  readonly number?: number;
}

/** `null` gives a field back to the body. */
export type ChildChanges = Partial<Pick<CompoundChild, 'shape' | 'position' | 'rotation'>> & {
  readonly [Name in keyof ChildMaterial]?: ChildMaterial[Name] | null;
};

export interface CompoundShape {
  readonly type: 'compound';
  readonly children: readonly CompoundChild[];
  readonly scale?: Vector;
  /** The number that `addChild` gives next. Default: one more than the last child's. */
  readonly nextNumber?: number;
}

export interface MeshShape {
  readonly type: 'mesh';
  readonly vertices: ArrayLike<number>;
  /** Three for each triangle, anticlockwise from the front. Without them, every three vertices are a triangle. */
  readonly indices?: ArrayLike<number>;
  /** Lets things through from behind. Default false. */
  readonly backfaceCulling?: boolean;
  /** Factors along x, y and z. A negative one mirrors the mesh, and its front stays its front. */
  readonly scale?: Vector;
}

/** A rectangle that faces +y. */
export interface QuadShape {
  readonly type: 'quad';
  /** Along x and z. */
  readonly halfExtents: ArrayLike<number>;
  /** Metres added to each edge. Default 0. */
  readonly range?: number;
  readonly backfaceCulling?: boolean;
}

/** A grid of heights, centred on the origin. */
export interface HeightfieldShape {
  readonly type: 'heightfield';
  /** Row after row. A row runs along x, and rows follow each other along z. */
  readonly heights: ArrayLike<number>;
  readonly rows: number;
  readonly columns: number;
  /** The whole width along x, the factor on heights, and the whole length along z. */
  readonly scale: Vector;
  /** Cells to leave out. The one after a row and a column is number row × (columns - 1) + column. */
  readonly holes?: ArrayLike<number>;
}

/** Some of a heightfield's samples: `rows` × `columns` of them, from a row and a column. */
export interface HeightBlock {
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

export interface HeightsEdit extends HeightBlock {
  /** Row after row, before the field's scale. */
  readonly heights: ArrayLike<number>;
}

/**
 * Lengths are in metres, along the shape's own axes. `halfHeight` is of the straight part, along y.
 * `rounding` is the radius of the edges, inside the given size. `scale` has factors along x, y and z, which may be negative.
 */
export type Shape =
  | { readonly type: 'point' }
  | { readonly type: 'sphere'; readonly radius: number }
  | { readonly type: 'box'; readonly halfExtents: Vector; readonly rounding?: number }
  | { readonly type: 'ellipsoid'; readonly radii: Vector }
  | { readonly type: 'capsule'; readonly radius: number; readonly halfHeight: number; readonly topRadius?: number }
  | {
      readonly type: 'cylinder';
      readonly radius: number;
      readonly halfHeight: number;
      readonly topRadius?: number;
      readonly rounding?: number;
    }
  /** Its tip is at +y. */
  | { readonly type: 'cone'; readonly radius: number; readonly halfHeight: number; readonly rounding?: number }
  /** Everything below y = 0 is solid. */
  | { readonly type: 'plane' }
  | {
      readonly type: 'hull';
      readonly points: ArrayLike<number> | readonly Vector[];
      readonly scale?: Vector;
      readonly rounding?: number;
    }
  | CompoundShape
  | MeshShape
  | QuadShape
  | HeightfieldShape;

import { Kind } from '../kernels/constants.ts';

/** `[x, y, z]`, as an array or a typed array. */
export type Vector = ArrayLike<number>;
/** `[x, y, z, w]`, as an array or a typed array. It need not have unit length. */
export type Quaternion = ArrayLike<number>;

/** Lengths are in metres, along the shape's own axes. */
export type Shape =
  | { readonly type: 'point' }
  | { readonly type: 'sphere'; readonly radius: number }
  | { readonly type: 'box'; readonly halfExtents: Vector }
  | { readonly type: 'ellipsoid'; readonly radii: Vector };

type Triple = readonly [number, number, number];

/** A shape as kernels take it. */
export interface PreparedShape {
  /** A copy that the caller cannot change. */
  readonly source: Shape;
  readonly kind: number;
  readonly size: Triple;
  /** Of the sphere about the centre that holds the shape. */
  readonly radius: number;
  readonly volume: number;
  /** Moments of inertia of one kilogram, about the shape's axes. */
  readonly moments: Triple;
}

function momentsOf([x, y, z]: Triple, divisor: number): Triple {
  return [(y * y + z * z) / divisor, (z * z + x * x) / divisor, (x * x + y * y) / divisor];
}

function rounded(source: Shape, size: Triple): PreparedShape {
  const volume = (4 / 3) * Math.PI * size[0] * size[1] * size[2];
  return { source, kind: Kind[source.type], size, radius: Math.max(...size), volume, moments: momentsOf(size, 5) };
}

function tripleOf(vector: Vector): Triple {
  return [vector[0], vector[1], vector[2]];
}

export function prepareShape(shape: Shape): PreparedShape {
  switch (shape.type) {
    case 'point':
      return rounded({ type: 'point' }, [0, 0, 0]);
    case 'sphere':
      return rounded({ type: 'sphere', radius: shape.radius }, [shape.radius, shape.radius, shape.radius]);
    case 'ellipsoid': {
      const radii = tripleOf(shape.radii);
      return rounded({ type: 'ellipsoid', radii }, radii);
    }
    case 'box': {
      const size = tripleOf(shape.halfExtents);
      const [x, y, z] = size;
      const source: Shape = { type: 'box', halfExtents: size };
      return {
        source,
        kind: Kind.box,
        size,
        radius: Math.sqrt(x * x + y * y + z * z),
        volume: 8 * x * y * z,
        moments: momentsOf(size, 3),
      };
    }
  }
}

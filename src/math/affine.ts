/** Transforms that may scale, shear and mirror, and triangles under them. */
import {
  add,
  AXES,
  cross,
  dot,
  length,
  rotate,
  rotationToAxes,
  scale,
  subtract,
  tripleAt,
  unit,
  ZERO,
  type Pose,
  type Triple,
} from './algebra.ts';

export interface Affine {
  /** What the unit vectors become. */
  readonly axes: readonly Triple[];
  readonly origin: Triple;
}

export interface Triangles {
  readonly vertices: number[];
  readonly indices: number[];
}

export const UNCHANGED: Affine = { axes: AXES, origin: ZERO };

/** From 16 numbers, column after column. */
export const affineOf = (matrix: ArrayLike<number>): Affine => ({
  axes: [0, 4, 8].map((at) => tripleAt(matrix, at)),
  origin: tripleAt(matrix, 12),
});

export const placed = ({ position, rotation }: Pose, factors: ArrayLike<number> = [1, 1, 1]): Affine => ({
  axes: AXES.map((axis, at) => scale(rotate(rotation, axis), factors[at])),
  origin: position,
});

export const mapVector = ({ axes }: Affine, [x, y, z]: Triple): Triple =>
  add(add(scale(axes[0], x), scale(axes[1], y)), scale(axes[2], z));

export const mapPoint = (affine: Affine, point: Triple): Triple => add(affine.origin, mapVector(affine, point));

/** `inner`, then `outer`. */
export const chained = (outer: Affine, inner: Affine): Affine => ({
  axes: inner.axes.map((axis) => mapVector(outer, axis)),
  origin: mapPoint(outer, inner.origin),
});

export const determinantOf = ({ axes }: Affine): number => dot(axes[0], cross(axes[1], axes[2]));

export function inverseOf(affine: Affine): Affine {
  const { axes, origin } = affine;
  const rows = [0, 1, 2].map((at) => scale(cross(axes[(at + 1) % 3], axes[(at + 2) % 3]), 1 / determinantOf(affine)));
  const applied = (point: Triple): Triple => tripleAt(rows.map((row) => dot(row, point)));
  return { axes: AXES.map(applied), origin: subtract(ZERO, applied(origin)) };
}

/** Its rigid part, which keeps the direction of its y, and its z as nearly as it can. So a mirror reverses its x. */
export function rigidPartOf({ axes, origin }: Affine): Pose {
  const y = unit(axes[1]);
  const x = unit(cross(y, axes[2]));
  return { position: origin, rotation: rotationToAxes(x, y, cross(x, y)) };
}

/** The lengths of its axes, if they are square to each other. */
export function factorsOf({ axes }: Affine): Triple | undefined {
  const isSheared = axes.some((axis, at) => Math.abs(dot(unit(axis), unit(axes[(at + 1) % 3]))) > 1e-5);
  return isSheared ? undefined : tripleAt(axes.map(length));
}

/** A mirror turns triangles inside out, so it reverses their corners too. */
export function mapTriangles(affine: Affine, { vertices, indices }: Triangles): Triangles {
  const mapped: number[] = [];
  for (let at = 0; at < vertices.length; at += 3) mapped.push(...mapPoint(affine, tripleAt(vertices, at)));
  return {
    vertices: mapped,
    indices: determinantOf(affine) < 0 ? indices.map((_, at) => indices[at + [0, 1, -1][at % 3]]) : indices,
  };
}

export function joined(meshes: readonly Triangles[]): Triangles {
  let end = 0;
  const indices = meshes.flatMap((mesh) => {
    const first = end;
    end += mesh.vertices.length / 3;
    return mesh.indices.map((vertex) => first + vertex);
  });
  return { vertices: meshes.flatMap(({ vertices }) => vertices), indices };
}

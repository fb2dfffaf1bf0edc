import * as v from 'valibot';
import { InputError } from '../input/error.ts';
import { check, number, numberList, record, whole } from '../input/schema.ts';
import { ANY, LENGTH_OR_ZERO } from '../input/values.ts';
import {
  add,
  AXES,
  cross,
  dot,
  length,
  rotate,
  scale,
  subtract,
  tripleAt,
  unit,
  type Rotation,
  type Triple,
} from '../math/algebra.ts';
import { principalAxes } from '../shapes/core/mass.ts';
import type { CompoundShape } from '../shapes/core/shape.ts';
import { convexParts } from './parts.ts';
import { boundsOf, type Polygon } from './polygons.ts';

export interface TriangleMesh {
  readonly vertices: ArrayLike<number>;
  /** Three for each triangle. Without them, every three vertices are a triangle. */
  readonly indices?: ArrayLike<number>;
}

export interface DecomposeOptions {
  /** The most hulls, up to 256. Default 32. */
  readonly maxParts?: number;
  /** Metres by which a hull may stand off the mesh before it is cut again. Default: a hundredth of the mesh's diagonal. */
  readonly tolerance?: number;
}

const MAX_TRIANGLES = 1_000_000;

const meshSchema = v.object(
  {
    vertices: numberList(3, ANY, 3 * MAX_TRIANGLES),
    indices: v.optional(numberList(3, { min: 0, max: 3 * MAX_TRIANGLES, words: "a vertex's number" }, MAX_TRIANGLES)),
  },
  ' is missing, or is not a mesh with vertices',
);
const optionsSchema = record({ maxParts: v.optional(whole(1, 256)), tolerance: v.optional(number(LENGTH_OR_ZERO)) });

function cornersOf(where: string, { vertices, indices }: TriangleMesh): number[] {
  const count = vertices.length / 3;
  if (!indices && count % 3 !== 0)
    throw new InputError(`${where}: with no indices, vertices must have nine numbers for each triangle`);
  const corners = indices ? Array.from(indices) : Array.from({ length: count }, (_, at) => at);
  const bad = corners.findIndex((corner) => !Number.isInteger(corner) || corner >= count);
  if (bad >= 0)
    throw new InputError(`${where}: indices[${bad}] must be a whole number below ${count}, not ${corners[bad]}`);
  return corners;
}

/** Those that have an area, turned outward if the mesh is inside out. */
function trianglesOf(points: readonly Triple[], indices: readonly number[]): Polygon[] {
  const triangles: Polygon[] = [];
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const corners = [0, 1, 2].map((corner) => points[indices[at + corner]]);
    const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
    if (length(normal) > 0) triangles.push({ corners, normal: unit(normal), area: length(normal) / 2 });
    volume += dot(corners[0], normal);
  }
  return volume < 0 ? triangles.map((triangle) => ({ ...triangle, normal: scale(triangle.normal, -1) })) : triangles;
}

/** The mesh's own axes, or its principal ones if they hold it in a clearly smaller box. */
function axesFor(points: readonly Triple[]): Rotation {
  const principal = principalAxes((p, q) => points.reduce((sum, point) => sum + dot(point, p) * dot(point, q), 0));
  const [own, turned] = [AXES, AXES.map((axis) => rotate(principal, axis))].map((axes) => {
    const { min, max } = boundsOf(
      points.map((point): Triple => [dot(point, axes[0]), dot(point, axes[1]), dot(point, axes[2])]),
    );
    const [x, y, z] = subtract(max, min);
    return x * y + y * z + z * x;
  });
  return turned < 0.9 * own ? principal : [0, 0, 0, 1];
}

/** `where` names the call in errors. */
export function decomposed(where: string, mesh: TriangleMesh, options: DecomposeOptions = {}): CompoundShape {
  check(where, meshSchema, mesh);
  check(where, optionsSchema, options);
  const indices = cornersOf(where, mesh);
  const used = [...new Set(indices)];
  const centre = scale(
    used.reduce((sum: Triple, at) => add(sum, tripleAt(mesh.vertices, 3 * at)), [0, 0, 0]),
    1 / used.length,
  );
  const offsets = used.map((at) => subtract(tripleAt(mesh.vertices, 3 * at), centre));
  const [x, y, z, w] = axesFor(offsets);
  const points: Triple[] = [];
  used.forEach((at, place) => (points[at] = rotate([-x, -y, -z, w], offsets[place])));
  const triangles = trianglesOf(points, indices);
  if (triangles.length === 0) throw new InputError(`${where}: the mesh has no triangle with an area`);
  const parts = convexParts(triangles, options.maxParts ?? 32, options.tolerance);
  const place = (point: Triple): number[] =>
    add(centre, rotate([x, y, z, w], point)).map((part) => Number(part.toPrecision(10)));
  return {
    type: 'compound',
    children: parts.map((part) => ({ shape: { type: 'hull', points: part.flatMap(place) } })),
  };
}

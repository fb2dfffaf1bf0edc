/** Implicit shapes, under any transform. */
import type { CompoundChild, Shape } from '../index.ts';
import { InputError } from '../input/error.ts';
import { describe } from '../input/values.ts';
import { factorsOf, mapPoint, mapTriangles, rigidPartOf, type Affine } from '../math/affine.ts';
import { tripleAt, type Triple } from '../math/algebra.ts';
import { cos, sin } from '../math/portable.ts';
import type { ImplicitShape } from './schema.ts';

const SECTORS = 24;
const LATITUDES = [0, 1, 2, 3, 4].map((ring) => (ring * Math.PI) / 8);

const isNear = (first: number, second: number): boolean => Math.abs(first - second) <= 1e-5 * first;

/** Of rings about y, each a radius and a height. */
function ringPoints(rings: readonly number[][]): Triple[] {
  const angles = Array.from({ length: SECTORS }, (_, at) => (2 * Math.PI * at) / SECTORS);
  return rings.flatMap(([radius, y]) => angles.map((angle): Triple => [radius * cos(angle), y, radius * sin(angle)]));
}

const domeOf = (radius: number, y: number, side: number): number[][] =>
  LATITUDES.map((angle) => [radius * cos(angle), y + side * radius * sin(angle)]);

/** The shape that is exact under these factors, if there is one, and points on the surface for when there is none. */
function solidOf(given: ImplicitShape, factors: Triple | undefined): [Shape | undefined, () => Triple[]] {
  const [x, y, z] = factors ?? [NaN, NaN, NaN];
  const isUniform = isNear(x, y) && isNear(x, z);
  if (given.type === 'box') {
    const [p, q, r] = Array.from(given.box?.size ?? [1, 1, 1], (side) => side / 2);
    const corners = (): Triple[] =>
      [-p, p].flatMap((a) => [-q, q].flatMap((b) => [-r, r].map((c): Triple => [a, b, c])));
    return [factors && { type: 'box', halfExtents: [p * x, q * y, r * z] }, corners];
  }
  if (given.type === 'sphere') {
    const { radius = 0.5 } = given.sphere ?? {};
    const exact: Shape = isUniform
      ? { type: 'sphere', radius: radius * x }
      : { type: 'ellipsoid', radii: [radius * x, radius * y, radius * z] };
    return [factors && exact, () => ringPoints([...domeOf(radius, 0, 1), ...domeOf(radius, 0, -1)])];
  }
  if (given.type !== 'capsule' && given.type !== 'cylinder')
    throw new InputError(`a shape of type ${describe(given.type)} cannot be honoured`);
  const { height = 0.5, radiusTop = 0.25, radiusBottom = 0.25 } = given[given.type] ?? {};
  const half = height / 2;
  const [radius, topRadius] = [radiusBottom * x, radiusTop * x];
  const exact: Shape = { type: given.type, radius, halfHeight: half * y, ...(topRadius !== radius && { topRadius }) };
  if (given.type === 'capsule') {
    const rings = [
      ...domeOf(radiusTop, half, 1),
      ...domeOf(radiusTop, half, -1).slice(1, radiusTop > radiusBottom ? 3 : 1),
      ...domeOf(radiusBottom, -half, -1),
    ];
    return [isUniform && radius > 0 && topRadius > 0 ? exact : undefined, () => ringPoints(rings)];
  }
  const cone: Shape = { type: 'cone', radius: radius || topRadius, halfHeight: half * y };
  return [
    isNear(x, z) ? (radius > 0 && topRadius > 0 ? exact : cone) : undefined,
    () =>
      ringPoints([
        [radiusBottom, -half],
        [radiusTop, half],
      ]),
  ];
}

/** A plane with an edge is a rectangle. One with none is solid below, so it can have only one side. */
function planeOf(
  { sizeX, sizeZ, doubleSided = false }: NonNullable<ImplicitShape['plane']>,
  affine: Affine,
): CompoundChild {
  if (sizeX === undefined && sizeZ === undefined && !doubleSided) {
    // A shear leaves y out of square with the plane.
    const [x, y, z] = affine.axes;
    const normal = tripleAt(
      [0, 1, 2].map((at) => z[(at + 1) % 3] * x[(at + 2) % 3] - z[(at + 2) % 3] * x[(at + 1) % 3]),
    );
    const side = Math.sign(normal[0] * y[0] + normal[1] * y[1] + normal[2] * y[2]);
    return {
      shape: { type: 'plane' },
      ...rigidPartOf({ axes: [x, tripleAt(normal.map((part) => part * side)), z], origin: affine.origin }),
    };
  }
  if (sizeX === undefined || sizeZ === undefined)
    throw new InputError(
      'a plane with no end cannot be honoured if it is doubleSided, or has only one of sizeX and sizeZ',
    );
  const vertices = [-1, 1].flatMap((z) => [-1, 1].flatMap((x) => [(x * sizeX) / 2, 0, (z * sizeZ) / 2]));
  return {
    shape: {
      type: 'mesh',
      ...mapTriangles(affine, { vertices, indices: [0, 2, 1, 1, 2, 3] }),
      backfaceCulling: !doubleSided,
    },
  };
}

/** A shape that its transform would make no primitive becomes a hull of points on its surface. */
export function implicitChild(given: ImplicitShape, affine: Affine): CompoundChild {
  if (given.type === 'plane') return planeOf(given.plane ?? {}, affine);
  const [shape, points] = solidOf(given, factorsOf(affine));
  if (!shape) return { shape: { type: 'hull', points: points().flatMap((point) => mapPoint(affine, point)) } };
  const [x, y, z] = affine.axes;
  const isUpsideDown = shape.type === 'cone' && given.cylinder?.radiusBottom === 0;
  return {
    shape,
    ...rigidPartOf({ axes: [x, isUpsideDown ? tripleAt(y.map((part) => -part)) : y, z], origin: affine.origin }),
  };
}

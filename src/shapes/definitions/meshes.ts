/** The shapes that are lists of triangles. */
import * as v from 'valibot';
import { flag, number, numberList, numbers, whole } from '../../input/schema.ts';
import { ANY, LENGTH, LENGTH_OR_ZERO } from '../../input/values.ts';
import { tripleAt } from '../../math/algebra.ts';
import { unitOfScaled, type StoredDefinition } from '../core/definition.ts';
import { fingerprint } from '../core/fingerprint.ts';
import type { Triangles } from '../core/prepared.ts';
import { isMirror, scaleField, times, UNSCALED, withinRange } from '../core/scale.ts';
import type { HeightfieldShape, MeshShape, QuadShape, Shape } from '../core/shape.ts';
import { prepareHeightfield } from '../heightfields/prepare.ts';
import { prepareMesh } from '../meshes/prepare.ts';
import { scaledMesh } from '../meshes/scale.ts';
import { gridTriangles, MAX_TRIANGLES, meshTriangles } from '../meshes/triangles.ts';

function meshDefinition<Given extends Shape>(
  fields: v.ObjectEntries,
  trianglesOf: (path: string, shape: Given) => Triangles,
  copy: (shape: Given, triangles: Triangles) => Shape = (shape) => structuredClone(shape),
): StoredDefinition<Given> {
  return {
    fields,
    identify(path, shape) {
      const triangles = trianglesOf(path, shape);
      const key = `${triangles.isCulled} ${fingerprint(triangles.vertices)} ${fingerprint(triangles.indices)}`;
      return { key, prepare: () => prepareMesh(path, copy(shape, triangles), triangles) };
    },
    surface: (shape) => ({ type: 'triangles', triangles: trianglesOf('geometryOf: shape', shape) }),
  };
}

const unscaledMesh = meshDefinition<MeshShape>(
  {
    vertices: numberList(3, ANY, 3 * MAX_TRIANGLES),
    indices: v.optional(numberList(3, ANY, MAX_TRIANGLES)),
    backfaceCulling: flag,
  },
  meshTriangles,
  ({ type }, { vertices, indices, isCulled }) => ({ type, vertices, indices, backfaceCulling: isCulled }),
);

export const mesh: StoredDefinition<MeshShape> = {
  fields: { ...unscaledMesh.fields, scale: scaleField },
  identify(path, shape) {
    const unscaled = unscaledMesh.identify(path, shape);
    if (!shape.scale) return unscaled;
    const scale = tripleAt(shape.scale);
    return {
      key: `${unscaled.key} ${scale}`,
      prepare(share) {
        const basis = share(`mesh ${unscaled.key}`, () => unscaled.prepare(share));
        return withinRange(path, scaledMesh(basis, { ...(basis.source as MeshShape), scale }, scale));
      },
    };
  },
  scaled: (shape, scale) => ({ ...shape, scale: times(shape.scale ?? UNSCALED, scale) }),
  unit: (shape) => unitOfScaled(shape, () => `mesh ${unscaledMesh.identify('geometryOf: shape', shape).key}`),
  surface(shape) {
    const { scale = UNSCALED } = shape;
    const triangles = meshTriangles('geometryOf: shape', shape);
    const vertices = triangles.vertices.map((value, at) => value * scale[at % 3]);
    const indices = isMirror(scale)
      ? triangles.indices.map((_, at, all) => all[at + 2 - 2 * (at % 3)])
      : triangles.indices;
    return { type: 'triangles', triangles: { ...triangles, vertices, indices } };
  },
};

export const quad = meshDefinition<QuadShape>(
  { halfExtents: numbers(2, LENGTH), range: v.optional(number(LENGTH_OR_ZERO)), backfaceCulling: flag },
  (path, { halfExtents, range = 0, backfaceCulling = false }) => {
    const size = [2 * (halfExtents[0] + range), 1, 2 * (halfExtents[1] + range)];
    const grid = { type: 'heightfield', heights: [0, 0, 0, 0], rows: 2, columns: 2, scale: size } as const;
    return { ...gridTriangles(path, grid), isCulled: backfaceCulling };
  },
);

const fingerprintOf = (list: ArrayLike<number>): string =>
  fingerprint(list instanceof Float32Array || list instanceof Float64Array ? list : new Float64Array(list));

export const heightfield: StoredDefinition<HeightfieldShape> = {
  fields: {
    heights: numberList(1, ANY, MAX_TRIANGLES),
    rows: whole(2, 2 ** 24),
    columns: whole(2, 2 ** 24),
    scale: numbers(3, LENGTH),
    holes: v.optional(numberList(1, ANY, MAX_TRIANGLES)),
  },
  identify(path, shape) {
    const { heights, rows, columns, scale, holes = [] } = shape;
    const key = `${rows} ${columns} ${heights.length} ${tripleAt(scale)} ${fingerprintOf(heights)} ${fingerprint(new Float64Array(holes))}`;
    return { key, prepare: () => prepareHeightfield(path, shape) };
  },
  surface: (shape) => ({ type: 'triangles', triangles: gridTriangles('geometryOf: shape', shape) }),
};

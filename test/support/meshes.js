import { range } from './maths.js';

/** An indexed square of `cells` by `cells`, facing up, with the height that a function gives. */
export function gridMesh(half, cells, heightAt = () => 0) {
  const side = cells + 1;
  const vertices = range(side * side).flatMap((at) => {
    const [x, z] = [at % side, Math.floor(at / side)].map((step) => (2 * half * step) / cells - half);
    return [x, heightAt(x, z), z];
  });
  const indices = range(cells * cells).flatMap((cell) => {
    const at = cell + Math.floor(cell / cells);
    return [at, at + side, at + 1, at + 1, at + side, at + side + 1];
  });
  return { type: 'mesh', vertices, indices };
}

export function trianglesOf({ vertices, indices }) {
  return range(indices.length / 3).map((at) =>
    indices.slice(3 * at, 3 * at + 3).map((index) => vertices.slice(3 * index, 3 * index + 3)),
  );
}

/** As an exporter might write it: unindexed, with jittered copies of vertices, mixed winding, and triangles of no area. */
export function asExported(mesh) {
  const vertices = trianglesOf(mesh).flatMap(([a, b, c], at) => {
    const jittered = a.map((part) => part * (1 + 1e-7));
    return [at % 3 ? [jittered, b, c] : [a, c, b], at % 5 ? [] : [a, b, b], at % 7 ? [] : [a, a, a]].flat(2);
  });
  return { type: 'mesh', vertices };
}

/** A closed box of twelve triangles, facing out. */
export function boxMesh(half) {
  const vertices = range(8).flatMap((corner) => [1, 2, 4].map((bit) => (corner & bit ? half : -half)));
  const quads = [
    [1, 3, 7, 5],
    [0, 4, 6, 2],
    [2, 6, 7, 3],
    [0, 1, 5, 4],
    [4, 5, 7, 6],
    [0, 2, 3, 1],
  ];
  return { type: 'mesh', vertices, indices: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]) };
}

/** A heightfield of random size and heights, with a few holes if asked. */
export function randomField(random, { holes = 0, most = 24, roughness = 1 } = {}) {
  const [rows, columns] = range(2).map(() => 2 + Math.floor(random() ** 2 * most));
  const cells = (rows - 1) * (columns - 1);
  return {
    type: 'heightfield',
    heights: range(rows * columns).map(() => 2 * random() - 1),
    rows,
    columns,
    scale: [(0.5 + random()) * (columns - 1), roughness * (0.2 + random()), (0.5 + random()) * (rows - 1)],
    holes: range(cells).filter((cell) => cell > 0 && random() < holes),
  };
}

/** The mesh that the manual says a heightfield is. A hole's triangles have no area. */
export function meshOfField({ heights, rows, columns, scale, holes = [] }) {
  const vertices = range(rows * columns).flatMap((at) => [
    ((at % columns) / (columns - 1) - 0.5) * scale[0],
    heights[at] * scale[1],
    (Math.floor(at / columns) / (rows - 1) - 0.5) * scale[2],
  ]);
  const indices = range((rows - 1) * (columns - 1)).flatMap((cell) => {
    const at = cell + Math.floor(cell / (columns - 1));
    return [0, columns, 1, 1, columns, columns + 1].map((corner) => (holes.includes(cell) ? at : at + corner));
  });
  return { type: 'mesh', vertices, indices };
}

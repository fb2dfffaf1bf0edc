/** Depth of two convex shapes from its definition: the least overlap of their support functions over all directions. */
import { add, AXES, cross, dot, norm, range, rotate, scale, sub, times, unit, unrotate } from './maths.js';

const ORIGIN = [0, 0, 0];
const UNTURNED = [0, 0, 0, 1];

function localSupport(shape, n) {
  switch (shape.type) {
    case 'point':
      return 0;
    case 'sphere':
      return shape.radius;
    case 'box':
      return dot(shape.halfExtents, n.map(Math.abs));
    case 'ellipsoid':
      return norm(times(shape.radii, n));
    default:
      throw new Error(`The oracle has no ${shape.type}`);
  }
}

/** How far a placed shape reaches along a unit direction. */
export function support({ shape, position = ORIGIN, rotation = UNTURNED }, n) {
  return dot(position, n) + localSupport(shape, unrotate(rotation, n));
}

export const overlapAlong = (a, b, n) => support(a, n) + support(b, scale(n, -1));
export const sizeOf = ({ shape }) => 2 * Math.max(...AXES.map((axis) => localSupport(shape, axis)));

const SPIRAL = range(400).map((k) => {
  const y = 1 - (2 * k + 1) / 400;
  const angle = k * Math.PI * (3 - Math.sqrt(5));
  return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
});

/** A pattern search. Flat faces make creases, along which it must be able to walk, so it tries those directions too. */
function polish(a, b, start, edges) {
  let n = start;
  let overlap = overlapAlong(a, b, n);
  for (let stride = 0.2, moves = 0; stride > 1e-9 && moves < 2000; moves++) {
    const creases = edges.map((edge) => cross(edge, n)).filter((along) => norm(along) > 1e-6);
    const onCreases = edges
      .filter((edge) => Math.abs(dot(edge, n)) < stride)
      .map((edge) => unit(sub(n, scale(edge, dot(edge, n)))));
    const steps = creases.flatMap((along) =>
      [stride, -stride].map((length) => unit(add(n, scale(unit(along), length)))),
    );
    const before = overlap;
    for (const trial of [...steps, ...onCreases]) {
      const value = overlapAlong(a, b, trial);
      if (value < overlap) [n, overlap] = [trial, value];
    }
    if (overlap > before - 1e-13) stride /= 2;
  }
  return overlap;
}

export function oracleDepth(a, b) {
  const [axesA, axesB] = [a, b].map(({ rotation = UNTURNED }) => AXES.map((axis) => rotate(rotation, axis)));
  const edges = [...axesA, ...axesB];
  const special = [...edges, ...axesA.flatMap((p) => axesB.map((q) => cross(p, q)))]
    .filter((n) => norm(n) > 1e-9)
    .map(unit);
  const starts = [...SPIRAL, ...special, ...special.map((n) => scale(n, -1))]
    .map((n) => ({ n, overlap: overlapAlong(a, b, n) }))
    .toSorted((p, q) => p.overlap - q.overlap);
  return Math.min(...starts.slice(0, 5).map(({ n }) => polish(a, b, n, edges)));
}

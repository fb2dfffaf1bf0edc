/** Rays in double precision, from each shape's test for being inside. */
import { add, cross, dot, norm, scale, sub, unit, unrotate } from './maths.js';

function planesOf(points) {
  const triples = points.flatMap((a, i) =>
    points.slice(0, i).flatMap((b, j) => points.slice(0, j).map((c) => [a, b, c])),
  );
  return triples
    .flatMap(([a, b, c]) =>
      [1, -1].map((sign) => scale(unit(cross(sub(b, a), sub(c, a))), sign)).map((n) => [n, dot(n, a)]),
    )
    .filter(([n, level]) => points.every((point) => dot(n, point) <= level + 1e-12 * norm(point) + 1e-15));
}

/** A convex function of a point in the shape's frame that is negative just inside the shape. */
function gaugeOf(shape) {
  const planes = shape.points && planesOf(shape.points);
  return {
    point: () => 1,
    sphere: (p) => norm(p) - shape.radius,
    box: (p) => Math.max(...p.map((part, axis) => Math.abs(part) - shape.halfExtents[axis])),
    ellipsoid: (p) => (norm(p.map((part, axis) => part / shape.radii[axis])) - 1) * Math.min(...shape.radii),
    capsule: ([x, y, z]) => Math.hypot(x, Math.max(Math.abs(y) - shape.halfHeight, 0), z) - shape.radius,
    cylinder: ([x, y, z]) => Math.max(Math.hypot(x, z) - shape.radius, Math.abs(y) - shape.halfHeight),
    hull: (p) => Math.max(...planes.map(([n, level]) => dot(n, p) - level)),
  }[shape.type];
}

/** The distance to a convex shape along a unit direction, or Infinity, and how deep into the shape the ray gets. */
export function rayOracle({ shape, position = [0, 0, 0], rotation = [0, 0, 0, 1] }, origin, direction, far) {
  const [from, along, gauge] = [
    unrotate(rotation, sub(origin, position)),
    unrotate(rotation, direction),
    gaugeOf(shape),
  ];
  const at = (distance) => gauge(add(from, scale(along, distance)));
  let [low, high] = [0, far];
  for (let cut = 0; cut < 70; cut++) {
    const third = (high - low) / 3;
    if (at(low + third) <= at(high - third)) high -= third;
    else low += third;
  }
  const depth = -at(low);
  if (depth < 0) return { distance: Infinity, depth };
  [low, high] = [0, low];
  for (let cut = 0; cut < 50; cut++) {
    if (at((low + high) / 2) > 0) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return { distance: low, depth };
}

/** Cramer's rule on one triangle. */
export function rayTriangleOracle([a, b, c], origin, direction) {
  const [u, v, from] = [sub(b, a), sub(c, a), sub(origin, a)];
  const volume = -dot(direction, cross(u, v));
  const [s, t] = [dot(direction, cross(v, from)) / volume, dot(direction, cross(from, u)) / volume];
  const distance = dot(from, cross(u, v)) / volume;
  return s >= 0 && t >= 0 && s + t <= 1 && distance >= 0 ? distance : Infinity;
}

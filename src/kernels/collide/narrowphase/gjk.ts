/**
 * GJK (Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance Between Complex Objects in
 * Three-Dimensional Space", 1988). With v the simplex's closest point to the origin, it adds the support point w of
 * A - B along -v, until |v| - w · v / |v| is within tolerance.
 *
 * Overlapping shapes are first moved apart along the best normal so far, and GJK's closest points then give a better
 * one. This finds a local minimum of the depth, much as Kim, Lin and Manocha's DEEP (2002) does for polytopes.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { side, smallest, squared, TINY } from '../../core/math/vector.ts';
import {
  DEGENERATE_SINE_SQUARED,
  GJK_CLEARANCE,
  GJK_LEAN,
  GJK_MIN_GAP,
  GJK_ROUGH_SHARE,
  GJK_STALL_FACTOR,
  GJK_TOLERANCE,
} from '../../core/tolerances.ts';
import { supportOfA, supportOfB, type Difference } from './difference.ts';

const MAX_ITERATIONS = 32;
const MAX_DESCENTS = 24;
const LEAN_COSINE = Math.sqrt(1 - GJK_LEAN * GJK_LEAN);

/** A point of the Minkowski difference, and the point of A that gave it. */
const Vertex = d.struct({ at: d.vec3f, onA: d.vec3f });
type Vertex = d.Infer<typeof Vertex>;

/** A direction from A to B, the cores' overlap along it, and the witness point on A. */
export const Penetration = d.struct({ normal: d.vec3f, overlap: d.f32, point: d.vec3f });
export type Penetration = d.Infer<typeof Penetration>;

function vertexAlong(difference: Difference, n: d.v3f): Vertex {
  'use gpu';
  const onA = supportOfA(difference, n);
  return Vertex({ at: onA - supportOfB(difference, n), onA });
}

/**
 * The closest point to `origin` on the edge from `apex` to `p`, or inside their triangle with `q`. The result's `at` is
 * relative to `origin`.
 */
function nearestBeside(origin: d.v3f, apex: Vertex, p: Vertex, q: Vertex): Vertex {
  'use gpu';
  const from = apex.at - origin;
  const u = p.at - apex.at;
  const v = q.at - apex.at;
  const across = std.cross(u, v);
  const area = squared(across);
  const weights = d.vec2f(std.dot(std.cross(v, from), across), std.dot(std.cross(from, u), across));
  const hasArea = area - DEGENERATE_SINE_SQUARED * squared(u) * squared(v) - TINY;
  // Both forms are built from cross products, so they stay at right angles to a long edge or a wide face.
  if (std.min(std.min(weights.x, weights.y), std.min(area - weights.x - weights.y, hasArea)) >= 0) {
    const scale = 1 / area;
    return Vertex({
      at: across * (std.dot(from, across) * scale),
      onA: apex.onA + (p.onA - apex.onA) * (weights.x * scale) + (q.onA - apex.onA) * (weights.y * scale),
    });
  }
  const inverse = 1 / std.max(squared(u), TINY);
  const along = std.saturate(-std.dot(from, u) * inverse);
  return Vertex({
    at: std.select(from + u * along, std.cross(u, std.cross(from, u)) * inverse, along * (1 - along) > 0),
    onA: apex.onA + (p.onA - apex.onA) * along,
  });
}

/** Some of its vertices may be the same. `steps` counts the support points that have been added to it. */
const Simplex = d.struct({ p: Vertex, q: Vertex, r: Vertex, steps: d.u32 });
type Simplex = d.Infer<typeof Simplex>;

/** Adds a vertex, if that brings the simplex within `limit` of `origin`, squared. Returns the closest point then. */
function grow(simplex: d.ref<Simplex>, origin: d.v3f, apex: Vertex, limit: number): Vertex {
  'use gpu';
  let next = nearestBeside(origin, apex, simplex.$.p, simplex.$.q);
  let dropped = 2;
  if (simplex.$.steps > 1) {
    const second = nearestBeside(origin, apex, simplex.$.q, simplex.$.r);
    const third = nearestBeside(origin, apex, simplex.$.r, simplex.$.p);
    const isThird = squared(third.at) < squared(second.at);
    if (std.min(squared(second.at), squared(third.at)) <= squared(next.at)) {
      next = Vertex({
        at: std.select(second.at, third.at, isThird),
        onA: std.select(second.onA, third.onA, isThird),
      });
      dropped = std.select(0, 1, isThird);
    }
  }
  simplex.$.steps++;
  if (squared(next.at) > limit) return next;
  if (dropped === 0) simplex.$.p = Vertex(apex);
  else if (dropped === 1) simplex.$.q = Vertex(apex);
  else simplex.$.r = Vertex(apex);
  return next;
}

/**
 * GJK for the point of the difference closest to `origin`, which must lie outside it. Returns the direction of least
 * overlap among those tried, with the witness point on A. Any that shows the shapes to be more than `reach` apart will do.
 *
 * The direction to a lone vertex or edge is far from the normal, and finds vertices far from the closest face. So until
 * the simplex is a triangle, the search leans only a little that way from the normal given.
 */
function search(
  difference: Difference,
  simplex: d.ref<Simplex>,
  origin: d.v3f,
  start: Vertex,
  given: Penetration,
  reach: number,
  near: number,
): Penetration {
  'use gpu';
  let apex = Vertex(start);
  let nearest = Vertex({ at: start.at - origin, onA: start.onA });
  let isLeaning = false;
  const best = Penetration(given);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    if (simplex.$.steps === 0) simplex.$ = Simplex({ p: start, q: start, r: start, steps: 1 });
    else {
      const limit = squared(nearest.at) * GJK_STALL_FACTOR;
      const next = grow(simplex, origin, apex, limit);
      if (squared(next.at) <= limit) nearest = Vertex(next);
      else if (!isLeaning) break;
    }
    const distance = std.length(nearest.at);
    let n = nearest.at * (-1 / std.max(distance, TINY));
    const aside = n - given.normal * std.dot(n, given.normal);
    isLeaning = simplex.$.steps < 3 && squared(aside) > GJK_LEAN * GJK_LEAN;
    if (isLeaning) n = given.normal * LEAN_COSINE + std.normalize(aside) * GJK_LEAN;
    apex = vertexAlong(difference, n);
    const overlap = std.select(d.f32(FAR), std.dot(n, apex.at), distance > TINY);
    best.normal = std.select(best.normal, n, overlap < best.overlap);
    best.overlap = std.min(best.overlap, overlap);
    let tolerance = GJK_TOLERANCE * difference.size;
    if (near < FAR) tolerance += GJK_ROUGH_SHARE * std.max(-overlap - near, 0);
    if (overlap < -reach || overlap - std.dot(n, origin) + distance <= tolerance) break;
  }
  best.point = d.vec3f(nearest.onA);
  return best;
}

/**
 * Whether the simplex is a triangle in the supporting plane, and the origin lies over it. The normal is then that of a
 * local minimum. If so, returns the witness point with 1 in w.
 */
function witnessOver(simplex: Simplex, found: Penetration, tolerance: number): d.v4f {
  'use gpu';
  const n = found.normal;
  const areas = d.vec3f(
    std.dot(std.cross(simplex.q.at, simplex.r.at - simplex.q.at), n),
    std.dot(std.cross(simplex.r.at, simplex.p.at - simplex.r.at), n),
    std.dot(std.cross(simplex.p.at, simplex.q.at - simplex.p.at), n),
  );
  const total = areas.x + areas.y + areas.z;
  const weights = areas * (side(total) / std.max(std.abs(total), TINY));
  const lowest = smallest(n * d.mat3x3f(simplex.p.at, simplex.q.at, simplex.r.at));
  const least = DEGENERATE_SINE_SQUARED * squared(simplex.q.at - simplex.p.at) * squared(simplex.r.at - simplex.p.at);
  const isOver = std.min(smallest(weights), total * total - least) > 0 && lowest >= found.overlap - tolerance;
  return d.vec4f(d.mat3x3f(simplex.p.onA, simplex.q.onA, simplex.r.onA) * weights, d.f32(isOver));
}

/**
 * The local minimum of overlap reached from `start`. Stops early if the shapes are more than `reach` apart, or if moving
 * them apart had put them less than `sideways` out of line with the normal found, which bounds the gain that is left.
 * With `seeksGap` it takes them to be apart, and a result that is not negative shows only that they are not. A gap of over
 * `near` is found only roughly, and never too large.
 */
export function descend(
  difference: Difference,
  start: d.v3f,
  reach: number,
  sideways: number,
  seeksGap: boolean,
  near: number,
): Penetration {
  'use gpu';
  let best = Penetration({ normal: start, overlap: 0, point: d.vec3f() });
  const simplex = d.ref(Simplex());
  for (let descent = 0; descent < MAX_DESCENTS; descent++) {
    const vertex = vertexAlong(difference, best.normal);
    const before = std.dot(best.normal, vertex.at);
    best.overlap = before;
    best.point = d.vec3f(vertex.onA);
    if (before < -reach) break;
    const isApart = seeksGap || before < -GJK_MIN_GAP * difference.size;
    const shift = std.select(before + GJK_CLEARANCE * difference.size, 0, isApart);
    const origin = best.normal * shift;
    best = search(difference, simplex, origin, vertex, best, reach, near);
    if (best.overlap < -reach) break;
    const witness = witnessOver(simplex.$, best, 4 * GJK_TOLERANCE * difference.size);
    best.point = std.select(best.point, witness.xyz, witness.w > 0);
    if (witness.w > 0) break;
    if (squared(std.cross(origin, best.normal)) < sideways * sideways) break;
    if (std.select(before - best.overlap, 0, isApart) <= 4 * GJK_TOLERANCE * difference.size) break;
  }
  return best;
}

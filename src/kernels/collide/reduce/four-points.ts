/**
 * Incremental manifold reduction, as in Bullet's `btPersistentManifold`: keep the deepest point, and the three others
 * that give the greatest area. A quadrilateral's area is |d₁ × d₂| / 2, for diagonals d₁ and d₂.
 */
import { tgpu, d, std } from 'typegpu';
import { smallestOfFour, squared } from '../../core/math/vector.ts';
import { isPoint, type ContactPoints } from './points.ts';

/** The square of twice the area that four points span, in whatever order they come. */
function spanOf(a: d.v4f, b: d.v4f, c: d.v4f, e: d.v4f): number {
  'use gpu';
  const first = squared(std.cross(a.xyz - b.xyz, c.xyz - e.xyz));
  const second = squared(std.cross(a.xyz - c.xyz, b.xyz - e.xyz));
  return std.max(std.max(first, second), squared(std.cross(a.xyz - e.xyz, b.xyz - c.xyz)));
}

/** How readily each of a manifold's points, and a candidate, is left out. It multiplies the span of the other four. */
export const Spareness = d.struct({ points: d.vec4f, candidate: d.f32 });
export type Spareness = d.Infer<typeof Spareness>;
export const EQUALLY_SPARE = tgpu.const(Spareness, { points: d.vec4f(1), candidate: 1 });

/** Adds a point to a manifold of at most four, deepest first, unless one is already within `weldDistance`. */
export function addWeighted(
  result: d.ref<ContactPoints>,
  candidate: d.v4f,
  weldDistance: number,
  spareness: Spareness,
): void {
  'use gpu';
  const first = d.vec4f(result.$.points[0]);
  const b = d.vec4f(result.$.points[1]);
  const c = d.vec4f(result.$.points[2]);
  const e = d.vec4f(result.$.points[3]);
  const apart = d.vec4f();
  for (const k of tgpu.unroll(std.range(4)))
    apart[k] = std.dot(result.$.points[k] - candidate, result.$.points[k] - candidate);
  if (smallestOfFour(apart) < weldDistance * weldDistance) return;
  const isDeepest = candidate.w < first.w;
  const a = std.select(first, candidate, isDeepest);
  const spare = std.select(candidate, first, isDeepest);
  const isFull = isPoint(e);
  let spans = d.vec4f();
  if (isFull) {
    spans = d.vec4f(spanOf(a, spare, c, e), spanOf(a, b, spare, e), spanOf(a, b, c, spare), spanOf(a, b, c, e));
    spans *= d.vec4f(spareness.points.yzw, std.select(spareness.candidate, spareness.points.x, isDeepest));
  }
  const widest = std.max(std.max(spans.x, spans.y), std.max(spans.z, spans.w));
  const takesB = std.select(!isPoint(b), spans.x === widest, isFull);
  const takesC = std.select(isPoint(b) !== isPoint(c), spans.y === widest, isFull);
  const takesE = std.select(isPoint(c), spans.z === widest, isFull);
  const replaced = std.select(std.select(std.select(0, 3, takesE), 2, takesC), 1, takesB);
  result.$.points[0] = d.vec4f(a);
  result.$.points[1] = std.select(b, spare, replaced === 1);
  result.$.points[2] = std.select(c, spare, replaced === 2);
  result.$.points[3] = std.select(e, spare, replaced === 3);
}

export function addReduced(result: d.ref<ContactPoints>, candidate: d.v4f, weldDistance: number): void {
  'use gpu';
  addWeighted(result, candidate, weldDistance, EQUALLY_SPARE.$);
}

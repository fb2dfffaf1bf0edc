import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { smallestOfFour, squared } from '../../core/math/vector.ts';
import { SLOP, WARM_START_COSINE } from '../../core/tolerances.ts';
import { ContactPoints, isPoint } from '../reduce/points.ts';
import { NEW_AT_REST, REUSABLE } from './constants.ts';
import { reuseLimitOf, sweepOf } from './motion.ts';
import { Manifold } from './schemas.ts';
import { Pairs } from './state.ts';

/**
 * Stores a manifold. For warm starting, each old point's impulse goes to the nearest new point, so the total is kept.
 */
export function storeManifold(
  index: number,
  result: ContactPoints,
  arm: d.v3f,
  hadPoints: boolean,
  maxPoints: number,
): void {
  'use gpu';
  const old = Pairs.$.manifolds[index];
  const fresh = Manifold({
    normal: result.normal,
    arm,
    points: result.points,
    impulses: d.vec4f(),
    frictionImpulse: d.vec3f(),
    twist: 0,
    viscous: d.vec4f(),
    rollingU: 0,
    rollingV: 0,
  });
  if (hadPoints && std.dot(old.normal, result.normal) > WARM_START_COSINE) {
    fresh.frictionImpulse = d.vec3f(old.frictionImpulse);
    fresh.twist = old.twist;
    fresh.rollingU = old.rollingU;
    fresh.rollingV = old.rollingV;
    if (maxPoints === 1) fresh.impulses.x = old.impulses.x;
    else {
      for (const k of tgpu.unroll(std.range(4))) {
        const distances = d.vec4f();
        for (const j of tgpu.unroll(std.range(4))) {
          const distance = squared(result.points[j].xyz - old.points[k].xyz);
          distances[j] = std.select(d.f32(FAR), distance, isPoint(result.points[j]));
        }
        const nearest = std.step(distances, d.vec4f(smallestOfFour(distances)));
        fresh.impulses += nearest * (old.impulses[k] / std.dot(nearest, nearest));
      }
    }
  }
  Pairs.$.manifolds[index] = Manifold(fresh);
}

/** `REUSABLE` and `NEW_AT_REST`, for a pair that has just been collided and whose `gap` is still the old one. */
export function cacheFlagsOf(index: number, separation: number, points: number): number {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const sweep = sweepOf(pair.a, pair.b);
  const isNewAtRest = pair.gap < -FAR / 2 && std.max(separation, sweep) < SLOP / 4;
  return d.u32(sweep < reuseLimitOf(pair.a, pair.b, points)) * REUSABLE + d.u32(isNewAtRest) * NEW_AT_REST;
}

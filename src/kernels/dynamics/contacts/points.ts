import { tgpu, d, std } from 'typegpu';
import { Contacts } from './state.ts';

/*
 * Block solver for a manifold's points: projected Gauss-Seidel on the linear complementarity problem
 *
 *   0 ≤ λ ⟂ vₙ + A (λ − λ₀) − target ≥ 0,   Aⱼₖ = (1, uⱼ, vⱼ) K (1, uₖ, vₖ)ᵀ,
 *
 * where K is the patch's 3 by 3 inverse effective mass (see `plane.ts`). It is nearest to Box2D 2's two-point block
 * solver, but iterates over four points where that enumerates the cases.
 */

/**
 * One iteration. `wanted` is how much faster each point must separate, and `change` what has been added to the `impulses`
 * so far. Returns the new `change`.
 */
export function sweepPoints(index: number, wanted: d.v4f, impulses: d.v4f, change: d.v4f): d.v4f {
  'use gpu';
  const patch = Contacts.$.patches[index];
  const first = patch.firstCouplings;
  const later = patch.laterCouplings;
  const couplings = [
    d.vec4f(0, first),
    d.vec4f(first.x, 0, later.xy),
    d.vec4f(first.y, later.x, 0, later.z),
    d.vec4f(first.z, later.yz, 0),
  ];
  const swept = d.vec4f(change);
  for (const k of tgpu.unroll(std.range(4))) {
    let residual = wanted[k];
    // The point just solved comes last, so that the rest need not wait for it.
    for (const j of tgpu.unroll(std.range(1, 4))) residual -= couplings[k][(k + j) % 4] * swept[(k + j) % 4];
    swept[k] = std.max(patch.masses[k] * residual, -impulses[k]);
  }
  return swept;
}

/** Several iterations. */
export function solvePoints(index: number, wanted: d.v4f, impulses: d.v4f, change: d.v4f, sweeps: number): d.v4f {
  'use gpu';
  let swept = d.vec4f(change);
  for (let sweep = 0; sweep < sweeps; sweep++) swept = sweepPoints(index, wanted, impulses, swept);
  return swept;
}

import { tgpu, d, std } from 'typegpu';
import { transform } from '../../core/math/symmetric.ts';
import { atPoints } from './plane.ts';
import { Contacts } from './state.ts';

/*
 * Block solver for a manifold's points: projected Gauss-Seidel on the linear complementarity problem
 *
 *   0 ≤ λ ⟂ vₙ + A (λ − λ₀) − target ≥ 0,   Aⱼₖ = (1, uⱼ, vⱼ) K (1, uₖ, vₖ)ᵀ,
 *
 * where K is the patch's 3 by 3 inverse effective mass (see `plane.ts`). It is nearest to Box2D 2's two-point block
 * solver, but iterates over four points where that enumerates the cases.
 */

/** The impulses that make each point separate at its target velocity or faster. */
export function solvePoints(index: number, start: d.v3f, impulses: d.v4f, targets: d.v4f, sweeps: number): d.v4f {
  'use gpu';
  const patch = Contacts.$.patches[index];
  const masses = d.vec4f(patch.masses);
  // Updating the points' residuals, rather than the field, halves the dependency chain.
  const couplings = d.arrayOf(d.vec4f, 4)();
  for (const k of tgpu.unroll(std.range(4))) {
    couplings[k] = atPoints(index, transform(patch.diagonal, patch.offDiagonal, d.vec3f(1, patch.u[k], patch.v[k])));
    for (const j of tgpu.unroll(std.range(k))) couplings[k][j] = couplings[j][k];
  }
  const solved = d.vec4f(impulses);
  let residuals = targets - atPoints(index, start);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const k of tgpu.unroll(std.range(4))) {
      const change = std.max(masses[k] * residuals[k], -solved[k]);
      residuals -= couplings[k] * change;
      solved[k] += change;
    }
  }
  return solved;
}

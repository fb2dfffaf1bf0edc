import { d, std } from 'typegpu';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { MAX_SUBSTEPS, SUBSTEPS } from '../../core/constants.ts';
import { wideKernel } from '../../core/kernel.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { RELAXATION_TIME, VISCOUS_SHARE } from '../../core/tolerances.ts';
import { frictionImpulseOf, pointImpulsesOf } from './plane.ts';
import { Contacts } from './state.ts';
import { BALANCED, extraSubstepsAt } from './velocities.ts';

/*
 * Keeps a step's impulses to warm-start the next (Catto, "Iterative Dynamics with Temporal Coherence", 2005).
 *
 * Where the sweeps have not converged, the warm start is a spring with almost no damping, on which a wall or a tower
 * would sway for minutes. So a share s of each change Δ that the sweeps make relaxes over a time τ, as in the standard
 * linear solid (Zener, "Elasticity and Anelasticity of Metals", 1948). With m the part that is still to relax:
 *
 *   dm/dt = s Δ − m / τ,   dλ/dt = Δ − m / τ.
 *
 * That damps any sway whose period is near 2π τ. It changes only the solver's first guess, so a contact that converges
 * is not affected, and a steady load is borne in full.
 */

function releasedFrom(index: number): d.v4f {
  'use gpu';
  return Pairs.$.manifolds[index].viscous * (Core.$.params.timeStep / (Core.$.params.timeStep + RELAXATION_TIME));
}

/** A pair's normal impulses of the last step, less what has relaxed since. */
export function warmImpulsesOf(index: number): d.v4f {
  'use gpu';
  const impulses = Pairs.$.manifolds[index].impulses;
  return std.select(d.vec4f(), std.max(impulses - releasedFrom(index), d.vec4f()), std.gt(impulses, d.vec4f()));
}

/** What is left to relax of a contact's new impulses. Nothing is as a blow loads or unloads it, or where all stiffness is needed. */
function viscousPartOf(at: number, impulses: d.v4f): d.v4f {
  'use gpu';
  const index = Pairs.$.order[at];
  const warm = warmImpulsesOf(index);
  const needsStiffness =
    hasFlag(Contacts.$.contacts[at].massFlags, BALANCED) || extraSubstepsAt(at) === MAX_SUBSTEPS - SUBSTEPS;
  const viscous = Pairs.$.manifolds[index].viscous - releasedFrom(index) + (impulses - warm) * VISCOUS_SHARE;
  const isBlow = std.max(total(impulses), total(warm)) >= 2 * std.min(total(impulses), total(warm));
  return std.select(viscous, d.vec4f(), needsStiffness || isBlow);
}

/** One contact: hands its impulses back to its own manifold. */
export const storeImpulses = wideKernel((at) => {
  'use gpu';
  const contact = Contacts.$.contacts[at];
  const frictionImpulse =
    frictionImpulseOf(at, contact.frictionImpulse).linear * axesOf(Core.$.bodies[contact.frame].rotation);
  const manifold = Pairs.$.manifolds[Pairs.$.order[at]];
  const impulses = pointImpulsesOf(at);
  manifold.viscous = viscousPartOf(at, impulses);
  manifold.impulses = d.vec4f(impulses);
  manifold.frictionImpulse = d.vec3f(frictionImpulse);
  manifold.twist = contact.frictionImpulse.z;
  if (contact.rolling > 0) {
    manifold.rollingU = contact.rollingImpulse.x;
    manifold.rollingV = contact.rollingImpulse.y;
  }
});

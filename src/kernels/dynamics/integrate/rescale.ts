/** Converts what is stored for a substep to the length of its island's substeps, or if `isBack`, from it. */
import { std } from 'typegpu';
import { isAwakeBody } from '../../core/bodies/filter.ts';
import { wideKernel } from '../../core/kernel.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { Core } from '../../core/state.ts';
import { extraSubstepsBetween, substepLengthOf, substepScale } from '../../core/substeps.ts';
import { Contacts } from '../contacts/state.ts';
import { EXTRA_SUBSTEPS_SHIFT, extraSubstepsAt } from '../contacts/velocities.ts';

function factorFor(extraSubsteps: number, isBack: number): number {
  'use gpu';
  return std.select(substepScale(extraSubsteps), 1 / substepScale(extraSubsteps), isBack !== 0);
}

/** One body, which writes only its own records. Later kernels add the last substep's motion at the usual length. */
export const rescaleBodies = wideKernel((slot, isBack) => {
  'use gpu';
  const state = Core.$.substepStates[slot];
  if (!isAwakeBody(slot) || state.extraSubsteps === 0) return;
  const motion = Core.$.motions[slot];
  state.externalDelta = plusScaled(SpatialVector(), state.externalDelta, factorFor(state.extraSubsteps, isBack));
  if (isBack === 0) {
    motion.shift *= substepScale(state.extraSubsteps);
  } else {
    motion.shift += motion.velocity * (substepLengthOf(slot) - Core.$.params.substep);
    motion.turn += motion.spin * (substepLengthOf(slot) - Core.$.params.substep);
  }
});

/** One contact, which writes only its own records. */
export const rescaleContacts = wideKernel((index, isBack) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (isBack === 0) contact.massFlags |= extraSubstepsBetween(contact.a, contact.b) << EXTRA_SUBSTEPS_SHIFT;
  const factor = factorFor(extraSubstepsAt(index), isBack);
  contact.impulse *= factor;
  contact.frictionImpulse *= factor;
  contact.rollingImpulse *= factor;
  if (contact.points > 1) Contacts.$.patches[index].impulses *= factor;
});

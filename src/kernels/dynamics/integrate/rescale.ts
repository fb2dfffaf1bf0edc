/** Converts what is stored for a substep to the length of this pass's substeps, or if `isBack`, from it. */
import { std } from 'typegpu';
import { isAwakeBody } from '../../core/bodies/filter.ts';
import { wideKernel } from '../../core/kernel.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { Core } from '../../core/state.ts';
import { substepLength, substepScale } from '../../core/substeps.ts';
import { Contacts } from '../contacts/state.ts';

function factorFor(isBack: number): number {
  'use gpu';
  return std.select(substepScale(), 1 / substepScale(), isBack !== 0);
}

/** One body, which writes only its own records. Later kernels add the last substep's motion at the usual length. */
export const rescaleBodies = wideKernel((slot, isBack) => {
  'use gpu';
  if (!isAwakeBody(slot)) return;
  const state = Core.$.substepStates[slot];
  const motion = Core.$.motions[slot];
  state.externalDelta = plusScaled(SpatialVector(), state.externalDelta, factorFor(isBack));
  if (isBack === 0) {
    motion.shift *= substepScale();
  } else {
    motion.shift += motion.velocity * (substepLength() - Core.$.params.substep);
    motion.turn += motion.spin * (substepLength() - Core.$.params.substep);
  }
});

/** One contact, which writes only its own records. */
export const rescaleContacts = wideKernel((index, isBack) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const factor = factorFor(isBack);
  contact.impulse *= factor;
  contact.frictionImpulse *= factor;
  contact.rollingImpulse *= factor;
  if (contact.points > 1) Contacts.$.patches[index].impulses *= factor;
});

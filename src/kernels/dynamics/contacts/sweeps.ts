import { d } from 'typegpu';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { plusScaled, type SpatialVector } from '../../core/math/spatial.ts';
import { smallestOfFour } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { skipsSubstep } from '../../core/substeps.ts';
import { accumulateIn } from './accumulators.ts';
import {
  gapsOf,
  hasTransient,
  isIdle,
  isPenetrating,
  isPlain,
  isUnloaded,
  pushOut,
  solveVelocities,
  transientChange,
  warmStart,
} from './contact.ts';
import { Contacts } from './state.ts';
import {
  changeOf,
  displacementsOf,
  extraSubstepsAt,
  PairMotion,
  setDisplacements,
  setVelocities,
  velocitiesOf,
} from './velocities.ts';

/*
 * The contact solver's kernels: one iteration a substep of the equations in `contact.ts`. Colours are solved in turn,
 * by parallel Gauss-Seidel as in Box2D v3. The overflow is solved by Jacobi with mass splitting (`graph/split.ts`).
 */

/**
 * Adds a change of velocity to the unconstrained velocity, so that the next substep's warm start does not repeat it.
 */
export function excludeFromWarmStart(slot: number, change: SpatialVector): void {
  'use gpu';
  Core.$.substepStates[slot].unconstrained = plusScaled(Core.$.substepStates[slot].unconstrained, change, d.f32(1));
}

/** One contact of one colour. No two contacts of a colour share a dynamic body, so the writes cannot race. */
export const warmColour = wideKernel((index) => {
  'use gpu';
  if (!isUnloaded(index)) setVelocities(index, warmStart(index, velocitiesOf(index)));
});

function solveContact(index: number): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const gaps = gapsOf(index, displacementsOf(index));
  const velocities = velocitiesOf(index);
  contact.errors = d.vec2f(0, -smallestOfFour(gaps));
  if (isIdle(index, velocities, gaps)) return;
  const after = d.ref(PairMotion(velocities));
  const solved = solveVelocities(index, after, gaps);
  setVelocities(index, after.$);
  if (isPenetrating(gaps)) setDisplacements(index, pushOut(index, displacementsOf(index), gaps));
  if (hasTransient(solved)) {
    const change = transientChange(index, solved);
    if (contact.inverseMassA > 0) excludeFromWarmStart(contact.a, change.a);
    if (contact.inverseMassB > 0) excludeFromWarmStart(contact.b, change.b);
  }
}

/** As `warmColour`. Each call is compiled for the contacts that reach it, without the branches that they do not take. */
export const solveColour = wideKernel((index) => {
  'use gpu';
  if (skipsSubstep(extraSubstepsAt(index))) return;
  if (!isPlain(index)) solveContact(index);
  else if (Contacts.$.contacts[index].points > 1) solveContact(index);
  else solveContact(index);
});

const velocitySum = accumulateIn('velocitySums', (slot, change) => {
  'use gpu';
  Core.$.motions[slot].velocity += change.linear;
  Core.$.motions[slot].spin += change.angular;
});
const displacementSum = accumulateIn('displacementSums', (slot, change) => {
  'use gpu';
  Core.$.motions[slot].shift += change.linear;
  Core.$.motions[slot].turn += change.angular;
});
const transientSum = accumulateIn('transientSums', excludeFromWarmStart);

/**
 * One overflow contact, in one of two rounds. In the first it acts on its part of each body's mass, and writes a shared body
 * only through atomic accumulators. The second applies those, which gives the mass-weighted average of the parts.
 */
export const warmOverflow = kernel((index, round) => {
  'use gpu';
  if (round === 0) velocitySum.accumulate(index, warmStart(index, PairMotion()));
  else velocitySum.flush(index);
});

/** As `warmOverflow`. */
export const solveOverflow = wideKernel((index, round) => {
  'use gpu';
  if (skipsSubstep(extraSubstepsAt(index))) return;
  if (round !== 0) {
    velocitySum.flush(index);
    displacementSum.flush(index);
    transientSum.flush(index);
    return;
  }
  const gaps = gapsOf(index, displacementsOf(index));
  const velocities = velocitiesOf(index);
  Contacts.$.contacts[index].errors = d.vec2f(0, -smallestOfFour(gaps));
  if (isIdle(index, velocities, gaps)) return;
  if (isPenetrating(gaps)) displacementSum.accumulate(index, pushOut(index, PairMotion(), gaps));
  const after = d.ref(PairMotion(velocities));
  const solved = solveVelocities(index, after, gaps);
  velocitySum.accumulate(index, changeOf(velocities, after.$));
  if (hasTransient(solved)) transientSum.accumulate(index, transientChange(index, solved));
});

/** The order of the kernels in a step. This is the one place that knows it. */
import type { Command, Range } from '../backends/backend.ts';
import {
  BRACING_ROUNDS,
  BUCKETS_PER_COLOUR,
  COLOUR_ROUNDS,
  COLOURS,
  CONTACT_BUCKETS,
  Counter,
  IMPACT_ROUNDS,
  Kind,
  Routine,
  ROUTINES,
  SEEDING_ROUNDS,
} from '../kernels/constants.ts';
import { BODIES, CONTACTS, fillGrid, inPass, PAIRS, placeParts, repeat, run } from './commands.ts';
import { attractionCommands } from './gravity.ts';
import { particleCommands, type ParticleContents } from './particles.ts';
import { indexCommands } from './queries.ts';
import { kernelOf, routinesFor } from './routines.ts';

export const SUBSTEPS = 8;

/** Contacts found once in a long step go stale, and are too soft for a pile. So under gravity it is taken in halves. */
export function passesFor(timeStep: number, hasGravity: boolean): number {
  return hasGravity && timeStep > 1 / 45 ? 2 : 1;
}

/** What a world has in it. A step leaves out the stages that nothing needs. */
export interface Contents {
  /** Bit mask of the kinds of shape. */
  readonly kinds: number;
  readonly passes: number;
  /** The levels of the tree of mutual gravity, if there is any. */
  readonly attraction: number | undefined;
  readonly particles: ParticleContents | undefined;
  readonly bouncy: boolean;
  readonly bounded: boolean;
  readonly hasGravity: boolean;
  /** Whether any body is heavy enough to call for bracing another against its blow. */
  readonly hasMixedMasses: boolean;
}

/** Gives slots to the new pairs that have been counted. */
function allotPairs(): Command[] {
  return [run('allotPairs', 1), { kind: 'reserve', pool: 'pairs', counter: Counter.pairs }];
}

function broadPhase(): Command[] {
  return [
    run('fitVolumes', BODIES),
    ...repeat(Counter.regrid, 1, 1, () => [
      ...fillGrid('step'),
      run('dropPairs', PAIRS),
      run('countPairs', BODIES),
      ...allotPairs(),
      run('addPairs', BODIES),
    ]),
  ];
}

function trianglePairs(): Command[] {
  return [
    run('moveWindows', PAIRS),
    run('dropTriangles', PAIRS),
    ...allotPairs(),
    run('addTriangles', { to: Counter.oldPairs, pool: 'pairs' }),
  ];
}

function groupPairs(buckets: number, starts: number): Command {
  return { kind: 'group', over: PAIRS, keys: 'keys', order: 'order', buckets, starts };
}

function narrowPhase(kinds: number): Command[] {
  return [
    run('classifyPairs', PAIRS),
    groupPairs(ROUTINES, Counter.routineStarts),
    ...routinesFor(kinds).map((routine) => {
      const from = Counter.routineStarts + Routine[routine];
      return run(kernelOf('refresh', routine), { from, to: from + 1, pool: 'pairs' });
    }),
  ];
}

function colouring(): Command[] {
  const uncoloured: Range = { to: Counter.uncoloured, pool: 'pairs', share: 1 / 16 };
  return [
    run('resetNodes', BODIES),
    run('admitContacts', PAIRS),
    ...repeat(Counter.colourRounds, 4, COLOUR_ROUNDS, (round) => [run('colourContacts', uncoloured, round)]),
    run('keyContacts', PAIRS),
    groupPairs(CONTACT_BUCKETS, Counter.contactStarts),
    { kind: 'reserve', pool: 'contacts', counter: Counter.contacts },
  ];
}

function bearing(hasMixedMasses: boolean): Command[] {
  return [
    ...repeat(Counter.seedingRounds, 0, SEEDING_ROUNDS, (round) => [
      run('seedContacts', CONTACTS),
      run('seedBodies', BODIES, round),
    ]),
    ...repeat(Counter.bracingRounds, 1, BRACING_ROUNDS, (round) => [
      ...(hasMixedMasses ? [run('foreseeBlows', CONTACTS)] : []),
      run('braceBodies', BODIES, round),
    ]),
  ];
}

function swerves(bouncy: boolean): Command[] {
  const hold = (isSinceBounce: number): Command[] => [
    run('catchSwerves', BODIES, isSinceBounce),
    run('holdBodies', BODIES, isSinceBounce),
  ];
  return [
    run('findSwerves', BODIES),
    ...repeat(Counter.swerves, 0, 1, () => [...indexCommands(0, 'travelling'), ...(bouncy ? hold(1) : []), ...hold(0)]),
  ];
}

function impacts(): Command[] {
  return [
    run('resetRebounds', BODIES),
    ...repeat(Counter.impactRounds, 3, IMPACT_ROUNDS, (round) => [
      run('findImpacts', CONTACTS, round),
      run('applyImpacts', CONTACTS, round),
    ]),
  ];
}

/** Visits every contact once: the overflow, then one colour after another. */
function sweep(stage: 'warm' | 'solve'): Command[] {
  const contactsOf = (colour: number): Range => {
    const from = Counter.contactStarts + colour * BUCKETS_PER_COLOUR;
    return { from, to: from + BUCKETS_PER_COLOUR, pool: 'contacts', share: 1 / 8 };
  };
  return [
    ...repeat(Counter.overflow, 0, 1, () => [run(`${stage}Overflow`, contactsOf(COLOURS)), run('joinShares', BODIES)]),
    ...repeat(Counter.colours, 2, COLOURS, (colour) => [run(`${stage}Colour`, contactsOf(colour))]),
  ];
}

function substeps(): Command[] {
  const later = Array.from({ length: SUBSTEPS - 1 }, () => [run('advanceBodies', BODIES), ...sweep('solve')]);
  return [run('kickBodies', BODIES), ...sweep('warm'), ...sweep('solve'), ...later.flat()];
}

function passCommands(contents: Contents, pass: number): Command[] {
  const { kinds, passes, bouncy, bounded, hasGravity, hasMixedMasses, attraction, particles } = contents;
  return [
    run('resetCounters', 1, pass),
    ...placeParts(kinds),
    ...(particles ? [run('markColliders', BODIES)] : []),
    ...(attraction === undefined ? [] : attractionCommands(attraction)),
    run('beginBodies', BODIES, Number(pass === passes - 1)),
    ...broadPhase(),
    ...(kinds & (1 << Kind.mesh) ? trianglePairs() : []),
    ...narrowPhase(kinds),
    ...colouring(),
    ...(hasGravity ? bearing(hasMixedMasses) : []),
    run('prepareContacts', CONTACTS),
    ...(attraction === undefined ? [] : [run('turnContacts', CONTACTS)]),
    ...(bouncy ? impacts() : []),
    ...substeps(),
    run('storeImpulses', CONTACTS),
    ...swerves(bouncy),
    run('finishBodies', BODIES, Number(bouncy)),
    ...(bounded ? [run('confineBodies', BODIES)] : []),
    ...(particles ? particleCommands(particles, kinds, attraction) : []),
  ];
}

export function stepCommands(contents: Contents): Command[] {
  return Array.from({ length: contents.passes }, (_, pass) => inPass(pass, passCommands(contents, pass))).flat();
}

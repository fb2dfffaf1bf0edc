/**
 * The order of the kernels in a step, which only this folder knows. The solver is substepped, as in Box2D v3's soft
 * step: collision runs once in a pass, and each substep solves the constraints and integrates. A pass runs:
 *
 *   1. waking of edited bodies, and mutual gravity
 *   2. the broad phase
 *   3. the narrow phase; for compounds and meshes, the midphase before it and reduction after; ghost contact removal;
 *      users' contact kernels; wheels' casts
 *   4. graph colouring, so that the contacts of one colour can be solved in parallel
 *   5. buoyancy, contact preparation, the survey of islands, and restitution
 *   6. the substeps, each solving drag, joints, wheels, contacts and then clusters
 *   7. continuous collision, events, final poses and sleep
 *   8. particles
 *
 * User kernels run before the first pass or after the last. Characters move just before the first.
 */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { GridFill } from '../kernels/collide/broadphase/constants.ts';
import { ROUTINE_BUCKETS, Routine } from '../kernels/collide/pairs/constants.ts';
import { Trait } from '../kernels/core/constants.ts';
import { Stretch } from '../kernels/dynamics/ccd/constants.ts';
import { OneWayPhase } from '../kernels/dynamics/contacts/constants.ts';
import { COLOUR_ROUNDS, CONTACT_BUCKETS } from '../kernels/dynamics/graph/constants.ts';
import { IMPACT_ROUNDS } from '../kernels/dynamics/impacts/constants.ts';
import {
  ACTIVE_BODIES,
  ACTIVE_PAIRS,
  allocatePairs,
  BODIES,
  BODIES_IN_ACTIVE_BLOCKS,
  clearGrid,
  CONTACTS,
  fillGrid,
  hasCompounds,
  inPass,
  inStage,
  iterate,
  placeParts,
  run,
  scanCells,
  UNCOLOURED,
  when,
  wholeIf,
} from './commands.ts';
import { characterCommands } from './characters.ts';
import { childPairCommands, withChildContacts } from './compounds.ts';
import { touchCommands } from './events.ts';
import { fluidStages } from './fluids.ts';
import { contactKernelCommands, gameplayCommands, type UserKernel } from './gameplay.ts';
import { attractionCommands } from './gravity.ts';
import { jointStages, type JointContents } from './joints.ts';
import { hasMeshes, meshCommands } from './meshes.ts';
import { particleCommands, type ParticleContents } from './particles.ts';
import { queryGridCommands } from './queries.ts';
import { convexRoutinesFor, kernelOf, pairsOf } from './routines.ts';
import { sleepCommands, wakeCommands, wakeEditedCommands } from './sleep.ts';
import { seedingCommands, substepCommands, surveyCommands } from './solver.ts';
import { vehicleStages } from './vehicles.ts';

/** Under gravity, a step longer than 1/45 s runs as two passes. Otherwise contacts go stale, and piles are too soft. */
export function passesFor(timeStep: number, hasGravity: boolean): number {
  return hasGravity && timeStep > 1 / 45 ? 2 : 1;
}

/** What a world has in it. A step leaves out the stages that nothing needs. */
export interface Contents {
  /** Bit mask of the kinds of shape. */
  readonly kinds: number;
  readonly passes: number;
  /** The gravity tree's levels: 0 for direct summation, and `undefined` for no mutual gravity. */
  readonly attraction: number | undefined;
  readonly particles: ParticleContents | undefined;
  /** The `Trait` bits that any body has. */
  readonly traits: number;
  readonly sleeps: boolean;
  readonly joints: JointContents | undefined;
  readonly gameplay: readonly UserKernel[];
  readonly editsContacts: boolean;
  readonly bouncy: boolean;
  readonly hasCharacters: boolean;
  readonly hasVehicles: boolean;
}

function fillInactiveGrid(kinds: number): Command[] {
  return when(Counter.fillInactiveGrid, 'occasional', [
    clearGrid('inactiveFatBounds'),
    ...(hasCompounds(kinds)
      ? [run('boundBodies', BODIES), ...fillGrid('inactiveWithParts')]
      : fillGrid('inactiveFatBounds')),
    run('saveInactiveGrid', scanCells.over, GridFill.inactiveFatBounds),
    clearGrid('fatBounds'),
  ]);
}

/** Updates fat bounds and, if any changed, refills the grid, drops separated pairs and adds new ones. */
function broadPhase(kinds: number): Command[] {
  const queryingBodies = wholeIf(Counter.largeBodyMoved, ACTIVE_BODIES);
  return [
    ...fillInactiveGrid(kinds),
    run('updateFatBounds', ACTIVE_BODIES),
    ...when(Counter.regrid, 'common', [
      ...fillGrid('fatBounds'),
      run('dropPairs', ACTIVE_PAIRS),
      run('countPairs', queryingBodies),
      ...allocatePairs(),
      run('addPairs', queryingBodies),
    ]),
  ];
}

function groupPairs(buckets: number, starts: number): Command {
  return { kind: 'group', over: ACTIVE_PAIRS, keys: 'keys', order: 'order', buckets, starts };
}

/** Groups pairs by collision routine, so that each kernel updates the manifolds of one kind of pair. */
function narrowPhase(kinds: number, filter: Command[]): Command[] {
  return [
    run('classifyPairs', ACTIVE_PAIRS),
    ...childPairCommands(kinds, filter),
    groupPairs(ROUTINE_BUCKETS, Counter.routineStarts),
    ...convexRoutinesFor(kinds).map((routine) => run(kernelOf('update', routine), pairsOf(Routine[routine]))),
    ...(hasMeshes(kinds) ? meshCommands() : []),
  ];
}

function oneWaySurfaces(): Command[] {
  return Object.values(OneWayPhase).map((phase) => run('filterOneWay', ACTIVE_PAIRS, phase));
}

function ghostRemoval(): Command[] {
  const pairs: Range = { to: Counter.surfacePairs, pool: 'pairs' };
  return [run('listTouchedFaces', pairs), run('dropGhosts', pairs)];
}

function colouring(waking: Command[]): Command[] {
  return [
    run('resetNodes', ACTIVE_BODIES),
    ...when(Counter.anySlept, 'common', [run('passSleepers', ACTIVE_PAIRS)]),
    run('admitContacts', ACTIVE_PAIRS),
    ...waking,
    ...iterate(Counter.colourRounds, 0, COLOUR_ROUNDS, 'colourContacts', UNCOLOURED),
    run('keyContacts', ACTIVE_PAIRS),
    groupPairs(CONTACT_BUCKETS, Counter.contactStarts),
    { kind: 'reserve', pool: 'contacts', counter: Counter.contacts },
  ];
}

/** Continuous collision: casts fast bodies along their motion, and clamps it at the first hit. */
function ccd(bouncy: boolean, closeJoints: Command[]): Command[] {
  const leg = bouncy ? Stretch.lastLegWithBounces : Stretch.lastLeg;
  return [
    run('findFastBodies', ACTIVE_BODIES),
    ...when(Counter.ccd, 'occasional', [
      ...queryGridCommands(0, 'swept'),
      run('sweepFastBodies', ACTIVE_BODIES, leg),
      ...(bouncy ? [run('castFastBodies', ACTIVE_BODIES, leg)] : []),
      run('clampMotion', ACTIVE_BODIES, leg),
      ...[Stretch.whole, Stretch.wholeAgainstFixed].flatMap((stretch) => [
        run('castFastBodies', ACTIVE_BODIES, stretch),
        run('clampMotion', ACTIVE_BODIES, stretch),
      ]),
      ...closeJoints,
    ]),
  ];
}

/** Restitution, in rounds, so that an impact can pass along a row of bodies. */
function impacts(): Command[] {
  return [
    run('resetRebounds', ACTIVE_BODIES),
    run('findBounces', CONTACTS),
    ...iterate(Counter.impactPhases, 8, 2 * IMPACT_ROUNDS, 'resolveImpacts', CONTACTS),
  ];
}

function passCommands(contents: Contents, pass: number): Command[] {
  const { kinds, passes, bouncy, attraction, particles, traits } = contents;
  const joints = jointStages(contents.joints);
  const vehicles = vehicleStages(contents.hasVehicles);
  const fluids = fluidStages((traits & Trait.fluid) !== 0);
  const isLast = pass === passes - 1;
  const begin = run('beginBodies', ACTIVE_BODIES, Number(isLast));
  return [
    ...inStage('integration', [
      run('resetCounters', 1, pass),
      ...joints.start,
      ...vehicles.start,
      ...wakeEditedCommands([...joints.wake, ...vehicles.wake, ...fluids.wakeEdited]),
      ...placeParts(kinds),
    ]),
    ...inStage('particles', particles ? [run('saveColliderPoses', BODIES_IN_ACTIVE_BLOCKS)] : []),
    ...inStage('gravity', attraction === undefined ? [] : attractionCommands(attraction)),
    ...inStage('integration', [begin]),
    ...inStage('broadPhase', [...broadPhase(kinds), ...joints.filter]),
    ...inStage('narrowPhase', narrowPhase(kinds, joints.filter)),
    ...inStage('narrowPhase', traits & Trait.oneWay ? oneWaySurfaces() : []),
    ...inStage('narrowPhase', withChildContacts(kinds, ghostRemoval())),
    ...inStage('gameplay', contents.editsContacts ? contactKernelCommands(contents.gameplay) : []),
    ...inStage('vehicles', vehicles.cast),
    ...inStage('colouring', [...fluids.wake, ...colouring(wakeCommands(kinds, begin))]),
    ...inStage('fluids', fluids.prepare),
    ...inStage('solver', [
      ...seedingCommands(),
      run('resetVertices', ACTIVE_BODIES),
      run('prepareContacts', CONTACTS),
      ...(attraction === undefined ? [] : [run('turnContacts', CONTACTS)]),
      ...(traits & Trait.surface ? [run('prepareSurfaces', CONTACTS)] : []),
      ...(contents.editsContacts ? [run('editContacts', CONTACTS)] : []),
      ...surveyCommands(joints, vehicles),
    ]),
    ...inStage('impacts', bouncy ? impacts() : []),
    ...inStage('vehicles', vehicles.prepare),
    ...inStage('solver', substepCommands(joints, vehicles, fluids)),
    ...inStage('integration', [
      ...joints.close,
      ...ccd(bouncy, joints.close),
      ...(traits & Trait.makesEvents ? touchCommands(kinds, (traits & Trait.sensor) !== 0) : []),
      run('finishBodies', ACTIVE_BODIES, Number(bouncy)),
      ...(contents.sleeps && isLast ? sleepCommands([...joints.link, ...vehicles.link, ...fluids.link]) : []),
    ]),
    ...inStage('particles', particles ? particleCommands(particles, kinds, attraction) : []),
  ];
}

export function stepCommands(contents: Contents): Command[] {
  const userKernels = (time: UserKernel['when']): Command[] =>
    contents.gameplay.flatMap((kernel) => (kernel.when === time ? gameplayCommands(kernel, contents.kinds) : []));
  const passes = Array.from({ length: contents.passes }, (_, pass) => inPass(pass, passCommands(contents, pass)));
  return [
    ...inStage('gameplay', userKernels('before')),
    ...inStage('characters', contents.hasCharacters ? characterCommands(contents.kinds) : []),
    ...passes.flat(),
    ...inStage('gameplay', userKernels('after')),
  ];
}

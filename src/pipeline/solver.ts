/** The order of the constraint solver's kernels. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { COLOURS } from '../kernels/collide/pairs/constants.ts';
import { MAX_SUBSTEPS, SUBSTEPS } from '../kernels/core/constants.ts';
import { Substep } from '../kernels/dynamics/clusters/constants.ts';
import { SEEDING_ROUNDS } from '../kernels/dynamics/contacts/constants.ts';
import { BUCKETS_PER_COLOUR } from '../kernels/dynamics/graph/constants.ts';
import { ACTIVE_BODIES, CONTACTS, iterate, repeat, run, UNCOLOURED, when } from './commands.ts';
import type { FluidStages } from './fluids.ts';
import type { JointStages } from './joints.ts';
import type { VehicleStages } from './vehicles.ts';

const LANES: Range = { to: Counter.clusterLanes, pool: 'bodies', share: 1 / 2 };

/** Gives stacks that are created at rest an initial warm start. */
export function seedingCommands(): Command[] {
  return iterate(Counter.seedingPhases, 0, 2 * SEEDING_ROUNDS, 'seedContacts', UNCOLOURED);
}

const rescale = (isBack: 0 | 1): Command[] => [
  run('rescaleBodies', ACTIVE_BODIES, isBack),
  run('rescaleContacts', CONTACTS, isBack),
];

/** Finds the islands that need the direct solver, or more substeps. */
export function surveyCommands(joints: JointStages, vehicles: VehicleStages): Command[] {
  return [
    run('linkVertices', CONTACTS),
    run('findOccluded', ACTIVE_BODIES),
    run('measureIslands', ACTIVE_BODIES),
    run('surveyIslands', ACTIVE_BODIES),
    ...when(Counter.clusterLanes, 'occasional', [run('placeClusters', LANES)]),
    { kind: 'reserve', pool: 'clusterBlocks', counter: Counter.clusterBlocks },
    ...joints.begin,
    ...when(Counter.extraSubsteps, 'rare', [
      run('joinByContacts', CONTACTS),
      ...joints.join,
      ...vehicles.join,
      run('gatherSubsteps', ACTIVE_BODIES),
      run('assignSubsteps', ACTIVE_BODIES),
      ...rescale(0),
    ]),
  ];
}

/** One Gauss-Seidel sweep over the contacts: the overflow that got no colour, then each colour in turn. */
function sweep(stage: 'warm' | 'solve'): Command[] {
  const contactsOf = (colour: number): Range => {
    const from = Counter.contactStarts + colour * BUCKETS_PER_COLOUR;
    return { from, to: from + BUCKETS_PER_COLOUR, pool: 'contacts', share: 1 / 8 };
  };
  return [
    ...when(Counter.overflow, 'occasional', [
      { ...run(`${stage}Overflow`, contactsOf(COLOURS)), series: { count: 2, step: 0 } },
    ]),
    { ...run(`${stage}Colour`, contactsOf(0)), series: { count: COLOURS, step: BUCKETS_PER_COLOUR } },
  ];
}

export function substepCommands(joints: JointStages, vehicles: VehicleStages, fluids: FluidStages): Command[] {
  const solve = (which: number): Command[] => [
    ...fluids.solve,
    ...joints.solve,
    ...vehicles.solve,
    ...sweep('solve'),
    ...when(Counter.clusterLanes, 'occasional', [run('solveClusters', LANES, which)]),
  ];
  const later = (substep: number): Command[] => [
    run('advanceBodies', ACTIVE_BODIES, substep),
    ...joints.turn,
    ...solve(substep === SUBSTEPS - 1 ? Substep.last : Substep.middle),
  ];
  return [
    ...joints.prepare,
    run('findGyroscopes', ACTIVE_BODIES),
    run('integrateVelocities', ACTIVE_BODIES),
    ...joints.warm,
    ...vehicles.warm,
    ...sweep('warm'),
    ...solve(Substep.first),
    ...later(1),
    // Loops do not nest, so these run the overflow and the clusters, whose ranges may be empty.
    ...repeat(Counter.extraSubsteps, MAX_SUBSTEPS - SUBSTEPS, (round) => later(SUBSTEPS + round)),
    ...Array.from({ length: SUBSTEPS - 2 }, (_, at) => later(2 + at)).flat(),
    ...when(Counter.extraSubsteps, 'rare', rescale(1)),
    ...joints.finish,
    run('storeImpulses', CONTACTS),
  ];
}

/** The order of the kernels around an edit of a heightfield. */
import type { Command } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { EditPhase, SHOVE_ROUNDS } from '../kernels/features/terrain/constants.ts';
import { clearGrid, iterate, PAIRS, placeParts, run } from './commands.ts';

/** How many slots of each kind a world has. */
export interface Population {
  readonly kinds: number;
  readonly bodies: number;
  readonly particles: number;
  readonly vehicles: number;
}

let passing: Command[] | undefined;

const measure = ({ bodies, particles }: Population, phase: number): Command[] => [
  run('measureDepths', bodies, phase),
  ...(particles > 0 ? [run('shoveParticles', particles, phase)] : []),
];

export function beforeEditCommands(population: Population): Command[] {
  return [clearGrid('bounds'), ...placeParts(population.kinds), ...measure(population, EditPhase.before)];
}

export function afterEditCommands(population: Population): Command[] {
  passing ??= iterate(Counter.shoveRounds, 3, SHOVE_ROUNDS, 'passShoves', PAIRS);
  return [
    ...measure(population, EditPhase.after),
    ...passing,
    run('expireManifolds', PAIRS),
    run('shoveBodies', population.bodies),
    ...(population.vehicles > 0 ? [run('wakeOverEdit', population.vehicles)] : []),
    run('finishEdit', 1),
  ];
}

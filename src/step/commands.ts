import type { Command, Dispatch, Range } from '../backends/backend.ts';
import type { KERNELS } from '../generated/layout.ts';
import { Counter, Kind } from '../kernels/constants.ts';

export type KernelName = (typeof KERNELS)[number];

export const BODIES: Range = { to: Counter.bodies, pool: 'bodies' };
export const PAIRS: Range = { to: Counter.pairs, pool: 'pairs' };
/** The same, but empty while no body is awake. */
export const STIRRED_BODIES: Range = { to: Counter.stirredBodies, pool: 'bodies' };
export const STIRRED_PAIRS: Range = { to: Counter.stirredPairs, pool: 'pairs' };
export const CONTACTS: Range = { to: Counter.contacts, pool: 'contacts' };

export function run(kernel: KernelName, over: Range | number, argument = 0): Dispatch {
  return { kind: 'dispatch', kernel, over, argument };
}

/** Runs `body` while the round is below a counter, which the body may raise, and at most `most` times. */
export function repeat(counter: number, usual: number, most: number, body: (round: number) => Command[]): Command[] {
  return Array.from({ length: most }, (_, round) =>
    body(round).map((command): Command => ({ ...command, guard: { counter, round, usual, pass: 0 } })),
  ).flat();
}

/** Runs commands if a counter is not 0. A GPU always encodes them if they are `usual`. */
export function when(counter: number, how: 'usual' | 'rare', commands: Command[]): Command[] {
  return repeat(counter, Number(how === 'usual'), 1, () => commands);
}

export type Stage =
  | 'broadPhase'
  | 'narrowPhase'
  | 'colouring'
  | 'impacts'
  | 'solver'
  | 'integration'
  | 'gravity'
  | 'particles'
  | 'gameplay';

export function inStage(stage: Stage, commands: readonly Command[]): Command[] {
  return commands.map((command) => ({ ...command, stage }));
}

export function inPass(pass: number, commands: readonly Command[]): Command[] {
  return commands.map((command) => (command.guard ? { ...command, guard: { ...command.guard, pass } } : command));
}

export function placeParts(kinds: number): Command[] {
  return kinds & (1 << Kind.compound) ? [run('placeParts', BODIES)] : [];
}

export const scanCells: Command = {
  kind: 'scan',
  over: { to: Counter.cells, pool: 'cells' },
  sizes: 'cellSizes',
  starts: 'cellStarts',
};

/** Sorts bodies into the grid's cells, by the volumes of the step or the bounds of queries. */
export function fillGrid(purpose: 'step' | 'queries'): Command[] {
  const isForQueries = Number(purpose === 'queries');
  return [run('countCells', BODIES, isForQueries), scanCells, run('fillCells', BODIES, isForQueries)];
}

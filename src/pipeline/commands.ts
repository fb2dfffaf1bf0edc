import type { Command, Dispatch, Guard, Range, Scan } from '../backends/backend.ts';
import { Counter, Kind, type KERNELS } from '../generated/layout.ts';
import { GridFill } from '../kernels/collide/broadphase/constants.ts';
import { ActiveBlocks } from '../kernels/core/constants.ts';

export type KernelName = (typeof KERNELS)[number];

export const BODIES: Range = { to: Counter.bodies, pool: 'bodies' };
export const PAIRS: Range = { to: Counter.pairs, pool: 'pairs' };
/** For kernels that do nothing to inactive bodies, so whole blocks of them can be skipped. */
export const BODIES_IN_ACTIVE_BLOCKS = {
  ...BODIES,
  activeBlocks: { ...ActiveBlocks, first: Counter.activeBlocks, given: Counter.hasInactiveGrid },
} satisfies Range;
/** These are empty while no body is awake. */
export const ACTIVE_BODIES = { ...BODIES_IN_ACTIVE_BLOCKS, to: Counter.activeBodies } satisfies Range;
export const ACTIVE_PAIRS = {
  to: Counter.activePairs,
  pool: 'pairs',
  activeBlocks: { ...BODIES_IN_ACTIVE_BLOCKS.activeBlocks, first: Counter.activePairBlocks },
} satisfies Range;
export const CONTACTS: Range = { to: Counter.contacts, pool: 'contacts' };
/** The contacts that had no colour as the pass began. */
export const UNCOLOURED: Range = { to: Counter.uncoloured, pool: 'pairs', share: 1 / 16 };

export function run(kernel: KernelName, over: Range | number, argument = 0): Dispatch {
  return { kind: 'dispatch', kernel, over, argument };
}

/** A step has thousands of commands, and spreading them takes twice as long as this. */
function changed(command: Command, changes: Pick<Command, 'guard' | 'stage'>): Command {
  return Object.assign({}, command, changes);
}

/** Unrolls a loop. A round runs only if it is below a counter, which the rounds before it may raise. */
function unroll(
  { counter, minRounds, isOccasional, isPlain }: Pick<Guard, 'counter' | 'minRounds' | 'isOccasional' | 'isPlain'>,
  rounds: Command[][],
): Command[] {
  const maxRounds = rounds.length;
  let rest = rounds.flat().length;
  return rounds.flatMap((commands, round) =>
    commands.map((command): Command =>
      changed(command, {
        guard: { counter, minRounds, maxRounds, isOccasional, isPlain, pass: 0, round, rest: --rest },
      }),
    ),
  );
}

/** Runs commands as many times as a counter says. */
export function repeat(counter: number, maxRounds: number, commandsOf: (round: number) => Command[]): Command[] {
  return unroll(
    { counter, minRounds: 0 },
    Array.from({ length: maxRounds }, (_, round) => commandsOf(round)),
  );
}

/** Runs a kernel with the arguments 0, 1, 2 and so on, while they are below a counter. */
export function iterate(
  counter: number,
  minRounds: number,
  maxRounds: number,
  kernel: KernelName,
  over: Range,
): Command[] {
  const rounds = Array.from({ length: maxRounds }, (_, round) => [run(kernel, over, round)]);
  return unroll({ counter, minRounds, isPlain: true }, rounds);
}

/**
 * Runs commands if a counter is not 0. The GPU always encodes `common` ones, and `occasional` ones once they are
 * compiled. For `rare` ones it halts, unless they have run lately.
 */
export function when(counter: number, frequency: 'common' | 'occasional' | 'rare', commands: Command[]): Command[] {
  return unroll({ counter, minRounds: Number(frequency !== 'rare'), isOccasional: frequency === 'occasional' }, [
    commands,
  ]);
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
  | 'characters'
  | 'vehicles'
  | 'fluids'
  | 'gameplay';

export function inStage(stage: Stage, commands: readonly Command[]): Command[] {
  return commands.map((command) => changed(command, { stage }));
}

export function inPass(pass: number, commands: readonly Command[]): Command[] {
  return commands.map((command) =>
    command.guard && command.guard.pass !== pass ? changed(command, { guard: { ...command.guard, pass } }) : command,
  );
}

/** A range that skips no blocks while a counter is not 0. */
export function wholeIf(counter: number, range: Range): Range {
  return { ...range, activeBlocks: { ...range.activeBlocks!, unless: counter } };
}

export const hasCompounds = (kinds: number): boolean => (kinds & (1 << Kind.compound)) !== 0;

export function placeParts(kinds: number): Command[] {
  return hasCompounds(kinds) ? [run('placeParts', wholeIf(Counter.placeInactive, BODIES_IN_ACTIVE_BLOCKS))] : [];
}

export const scanCells: Scan = {
  kind: 'scan',
  over: { to: Counter.cells, pool: 'cells', share: 1 / 2 },
  sizes: 'cellSizes',
  starts: 'cellStarts',
};

/** A counting sort of bodies into the grid's cells. */
export function fillGrid(fill: keyof typeof GridFill): Command[] {
  const over = fill === 'fatBounds' || fill === 'bounds' ? BODIES_IN_ACTIVE_BLOCKS : BODIES;
  return [run('countCells', over, GridFill[fill]), scanCells, run('fillCells', over, GridFill[fill])];
}

export const clearGrid = (fill: keyof typeof GridFill): Command => run('clearGrid', 1, GridFill[fill]);

/** Gives slots to the new pairs that have been counted. */
export function allocatePairs(): Command[] {
  return [run('allocatePairs', 1), { kind: 'reserve', pool: 'pairs', counter: Counter.pairs }];
}

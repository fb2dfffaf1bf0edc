/** The fluid commands of each stage of a pass. */
import type { Command } from '../backends/backend.ts';
import { ACTIVE_BODIES, ACTIVE_PAIRS, PAIRS, run } from './commands.ts';

/** Each is empty in a world that has never had a fluid. */
export type FluidStages = Record<'wakeEdited' | 'wake' | 'prepare' | 'solve' | 'link', Command[]>;

export function fluidStages(hasFluids: boolean): FluidStages {
  const once = (...commands: Command[]): Command[] => (hasFluids ? commands : []);
  return {
    wakeEdited: once(run('wakeFloating', PAIRS, 1)),
    wake: once(run('wakeFloating', ACTIVE_PAIRS)),
    prepare: once(run('buoyPairs', ACTIVE_PAIRS), run('beginFloating', ACTIVE_BODIES)),
    solve: once(run('solveFloating', ACTIVE_BODIES)),
    link: once(run('linkFloating', ACTIVE_BODIES)),
  };
}

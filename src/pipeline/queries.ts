/** The order of the kernels in queries. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { QueryBounds } from '../kernels/queries/constants.ts';
import { BODIES_IN_ACTIVE_BLOCKS, clearGrid, fillGrid, placeParts, run, when } from './commands.ts';
import { kernelOf, routinesFor } from './routines.ts';

/** Fills the grid with bodies' AABBs. */
export function queryGridCommands(kinds: number, bounds: keyof typeof QueryBounds = 'current'): Command[] {
  return [
    clearGrid('bounds'),
    ...placeParts(kinds),
    run('boundBodies', BODIES_IN_ACTIVE_BLOCKS, QueryBounds[bounds]),
    ...fillGrid('bounds'),
  ];
}

let latest: { probes: number; kinds: number; worldKinds: number | undefined; commands: Command[] } | undefined;

/**
 * Probes of some kinds, against a world's bodies or, with no `worldKinds`, against each other. It caches the last command
 * list, as queries tend to come in runs of one kind.
 */
export function probeCommands(probes: number, kinds: number, worldKinds?: number): readonly Command[] {
  if (latest?.probes !== probes || latest.kinds !== kinds || latest.worldKinds !== worldKinds)
    latest = { probes, kinds, worldKinds, commands: commandsFor(probes, kinds, worldKinds) };
  return latest.commands;
}

function commandsFor(probes: number, kinds: number, worldKinds?: number): Command[] {
  const isInWorld = worldKinds !== undefined;
  const candidates: Range = { to: Counter.candidates, pool: 'candidates' };
  const list = (hasRoom: number): Command[] => [
    run('resetCandidates', 1, hasRoom),
    ...(probes === 0 ? [] : [isInWorld ? run('listInWorld', probes, hasRoom) : run('listPairs', probes / 2, hasRoom)]),
  ];
  return [
    ...list(0),
    { kind: 'reserve', pool: 'candidates', counter: Counter.candidates },
    ...when(Counter.manyCandidates, 'rare', list(1)),
    ...routinesFor(kinds, worldKinds).map((routine) =>
      run(kernelOf('collide', routine), candidates, Number(isInWorld)),
    ),
  ];
}

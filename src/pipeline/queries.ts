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

let latest: { isInWorld: boolean; probes: number; kinds: number; commands: Command[] } | undefined;

/** Caches the last command list, as queries tend to come in runs of one kind. */
export function probeCommands(against: 'world' | 'neighbour', probes: number, kinds: number): readonly Command[] {
  const isInWorld = against === 'world';
  if (latest?.isInWorld !== isInWorld || latest.probes !== probes || latest.kinds !== kinds)
    latest = { isInWorld, probes, kinds, commands: commandsFor(isInWorld, probes, kinds) };
  return latest.commands;
}

function commandsFor(isInWorld: boolean, probes: number, kinds: number): Command[] {
  const candidates: Range = { to: Counter.candidates, pool: 'candidates' };
  const list = (hasRoom: number): Command[] => [
    run('resetCandidates', 1, hasRoom),
    ...(probes === 0 ? [] : [isInWorld ? run('listInWorld', probes, hasRoom) : run('listPairs', probes / 2, hasRoom)]),
  ];
  return [
    ...list(0),
    { kind: 'reserve', pool: 'candidates', counter: Counter.candidates },
    ...when(Counter.manyCandidates, 'rare', list(1)),
    ...routinesFor(kinds).map((routine) => run(kernelOf('collide', routine), candidates, Number(isInWorld))),
  ];
}

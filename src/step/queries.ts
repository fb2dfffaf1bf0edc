/** The order of the kernels in queries. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../kernels/constants.ts';
import { BODIES, fillGrid, placeParts, run } from './commands.ts';
import { kernelOf, routinesFor } from './routines.ts';

/** Fills the grid with bodies' bounds: as they stand, or all along the travel of the step under way. */
export function indexCommands(kinds: number, bodies: 'standing' | 'travelling' = 'standing'): Command[] {
  return [
    run('resetIndex', 1),
    ...placeParts(kinds),
    run('boundBodies', BODIES, Number(bodies === 'travelling')),
    ...fillGrid('queries'),
  ];
}

export function probeCommands(against: 'world' | 'neighbour', probes: number, kinds: number): Command[] {
  const isInWorld = against === 'world';
  const candidates: Range = { to: Counter.candidates, pool: 'candidates' };
  const list = (writes: number): Command[] => [
    run('resetCandidates', 1),
    ...(probes === 0 ? [] : [isInWorld ? run('listInWorld', probes, writes) : run('listPairs', probes / 2, writes)]),
  ];
  return [
    ...list(0),
    { kind: 'reserve', pool: 'candidates', counter: Counter.candidates },
    ...list(1),
    ...routinesFor(kinds).map((routine) => run(kernelOf('collide', routine), candidates, Number(isInWorld))),
  ];
}

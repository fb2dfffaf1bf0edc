/** The order of the kernels around a user's own. */
import type { Command } from '../backends/backend.ts';
import { BODIES, fillGrid, PAIRS, placeParts, run, scanCells } from './commands.ts';
import { fitTouches } from './events.ts';

export interface UserKernel {
  readonly name: string;
  /** Of its header in `gameplay`. */
  readonly place: number;
  readonly when: 'before' | 'after';
  readonly feels: boolean;
  /** The finest level of the grid, if it searches. */
  readonly level: number | undefined;
}

export function gameplayCommands({ name, place, feels, level }: UserKernel, kinds: number): Command[] {
  return [
    run('resetIndex', 1),
    run('markActors', BODIES),
    ...(feels ? [fitTouches, run('linkTouches', PAIRS)] : []),
    ...(level === undefined
      ? []
      : [
          ...placeParts(kinds),
          run('boundActors', BODIES, level),
          ...fillGrid('queries'),
          run('rankCells', BODIES),
          run('fillCells', BODIES, 1),
        ]),
    { kind: 'dispatch', kernel: name, over: BODIES, argument: place },
    run('countSpawns', BODIES, place),
    scanCells,
    run('spawnBodies', BODIES),
    run('grantWishes', BODIES),
  ];
}

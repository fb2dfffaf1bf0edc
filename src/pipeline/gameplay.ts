/** The order of the kernels around a user's own. */
import type { Command } from '../backends/backend.ts';
import { GridFill } from '../kernels/collide/broadphase/constants.ts';
import { BODIES, clearGrid, fillGrid, PAIRS, placeParts, run, scanCells } from './commands.ts';
import { fitTouches } from './events.ts';

export interface UserKernel {
  readonly name: string;
  /** The index of its header in the `gameplay` buffer. */
  readonly headerIndex: number;
  readonly when: 'before' | 'after';
  readonly readsContacts: boolean;
  /** The finest level of the grid, if it searches. */
  readonly level: number | undefined;
}

export function gameplayCommands({ name, headerIndex, readsContacts, level }: UserKernel, kinds: number): Command[] {
  return [
    clearGrid('allBounds'),
    run('prepareActors', BODIES),
    ...(readsContacts ? [fitTouches, run('linkTouches', PAIRS)] : []),
    ...(level === undefined
      ? []
      : [
          ...placeParts(kinds),
          run('boundActors', BODIES, level),
          ...fillGrid('allBounds'),
          run('rankCells', BODIES),
          run('fillCells', BODIES, GridFill.allBounds),
        ]),
    { kind: 'dispatch', kernel: name, over: BODIES, argument: headerIndex },
    run('countSpawns', BODIES, headerIndex),
    scanCells,
    run('spawnBodies', BODIES),
    run('applyActions', BODIES),
  ];
}

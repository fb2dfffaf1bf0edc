/** The order of the kernels around a user's own. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { GridFill } from '../kernels/collide/broadphase/constants.ts';
import { ListCounter } from '../kernels/core/constants.ts';
import { REPLAY, Use } from '../kernels/features/gameplay/constants.ts';
import {
  ACTIVE_PAIRS,
  BODIES,
  BODIES_IN_ACTIVE_BLOCKS,
  clearGrid,
  fillGrid,
  PAIRS,
  placeParts,
  run,
  scanCells,
  when,
} from './commands.ts';
import { fitTouches } from './events.ts';
import { queryGridCommands } from './queries.ts';

export interface UserKernel {
  readonly name: string;
  /** The index of its header in the `gameplay` buffer. */
  readonly headerIndex: number;
  readonly when: 'before' | 'after' | 'contact';
  /** `Use` bits. */
  readonly uses: number;
  /** The finest level of the grid, if it searches. */
  readonly level: number;
}

const ACTORS: Range = { to: Counter.actorCount, pool: 'bodies' };
const ACTIVE_ACTORS = { ...BODIES_IN_ACTIVE_BLOCKS, to: Counter.actorCount } satisfies Range;
const MEMBERS: Range = { ...ACTORS, activeBlocks: { ...ACTIVE_ACTORS.activeBlocks, first: Counter.memberBlocks } };
/** A pair that wakes later in the pass reads its edit too, so no block is skipped. */
const EDITED_PAIRS: Range = { to: Counter.activePairs, pool: 'pairs' };
const CHARACTERS: Range = { to: Counter.drivenCharacters, pool: 'characters' };

/** Neighbours come in the grids' order, so each bucket is sorted. The grid of active bodies serves rays too. */
function neighbourGridCommands(kinds: number, level: number): Command[] {
  const fillSorted = (fill: keyof typeof GridFill, over: Range): Command[] => [
    run('boundActors', over, level),
    ...fillGrid(fill),
    run('rankCells', over, GridFill[fill]),
    run('fillCells', over, GridFill[fill]),
  ];
  return [
    ...when(Counter.fillSortedGrid, 'common', [
      clearGrid('inactiveBounds'),
      ...fillSorted('inactiveBounds', BODIES),
      run('saveInactiveGrid', scanCells.over, GridFill.inactiveBounds),
    ]),
    clearGrid('bounds'),
    ...placeParts(kinds),
    ...fillSorted('bounds', BODIES_IN_ACTIVE_BLOCKS),
  ];
}

export function gameplayCommands(kernel: UserKernel, kinds: number): Command[] {
  const { name, headerIndex, uses, level } = kernel;
  const given = (use: number, ...commands: Command[]): Command[] => (uses & use ? commands : []);
  const over = kernel.when === 'contact' ? EDITED_PAIRS : MEMBERS;
  const own = (argument: number): Command => ({ kind: 'dispatch', kernel: name, over, argument });
  return [
    run('beginKernel', 1, uses & Use.neighbours ? level + 1 : 0),
    run('prepareActors', ACTIVE_ACTORS, headerIndex),
    ...given(Use.grounds, run('showGrounds', CHARACTERS)),
    ...given(
      Use.contacts,
      fitTouches,
      run('unlinkTouches', MEMBERS),
      run('linkTouches', PAIRS),
      run('sortTouches', MEMBERS, headerIndex),
    ),
    ...given(Use.searches, ...(uses & Use.neighbours ? neighbourGridCommands(kinds, level) : queryGridCommands(kinds))),
    own(headerIndex),
    ...given(
      Use.appends,
      { kind: 'reserve', pool: 'gameplay', counter: Counter.appendedEnd },
      { kind: 'reserve', pool: 'lists', counter: Counter.lists + ListCounter.needed },
      own(headerIndex + REPLAY),
      run('postAppended', MEMBERS),
    ),
    ...given(
      Use.spawns,
      ...when(Counter.anySpawn, 'common', [
        // This kind of grid has two cells for every slot.
        clearGrid('inactiveBounds'),
        run('countSpawns', BODIES, headerIndex),
        scanCells,
        run('spawnBodies', BODIES),
      ]),
    ),
    ...given(Use.characters, run('driveCharacters', CHARACTERS)),
    ...given(Use.vehicles, run('driveVehicles', { to: Counter.drivenVehicles, pool: 'vehicles' })),
    ...given(Use.motors, run('driveMotors', { to: Counter.drivenJoints, pool: 'joints' })),
    ...given(Use.acts | Use.setsData, run('applyActions', MEMBERS, headerIndex)),
  ];
}

/** After the narrow phase, in a world that has had a contact kernel. */
export function contactKernelCommands(kernels: readonly UserKernel[]): Command[] {
  const own = kernels.flatMap((kernel) => (kernel.when === 'contact' ? gameplayCommands(kernel, 0) : []));
  return [
    { kind: 'reserve', pool: 'contactEdits', counter: Counter.pairs },
    run('describeContacts', EDITED_PAIRS),
    ...own,
    run('dropContacts', ACTIVE_PAIRS),
    run('markDropped', BODIES),
  ];
}

/** The order of the kernels around a user's own. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { GridFill } from '../kernels/collide/broadphase/constants.ts';
import { ListCounter } from '../kernels/core/constants.ts';
import { REPLAY, Use } from '../kernels/features/gameplay/constants.ts';
import { ACTIVE_PAIRS, BODIES, clearGrid, fillGrid, PAIRS, placeParts, run, scanCells } from './commands.ts';
import { fitTouches } from './events.ts';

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
const CHARACTERS: Range = { to: Counter.drivenCharacters, pool: 'characters' };

export function gameplayCommands({ name, headerIndex, when, uses, level }: UserKernel, kinds: number): Command[] {
  const given = (use: number, ...commands: Command[]): Command[] => (uses & use ? commands : []);
  const over = when === 'contact' ? ACTIVE_PAIRS : ACTORS;
  const own = (argument: number): Command => ({ kind: 'dispatch', kernel: name, over, argument });
  return [
    run('beginKernel', 1),
    ...given(Use.searches | Use.spawns, clearGrid('allBounds')),
    ...given(Use.states | Use.data | Use.contacts | Use.grounds, run('prepareActors', ACTORS, headerIndex)),
    ...given(Use.grounds, run('showGrounds', CHARACTERS)),
    ...given(Use.contacts, fitTouches, run('linkTouches', PAIRS), run('sortTouches', ACTORS, headerIndex)),
    ...given(
      Use.searches,
      ...placeParts(kinds),
      run('boundActors', BODIES, level),
      ...fillGrid('allBounds'),
      run('rankCells', BODIES),
      run('fillCells', BODIES, GridFill.allBounds),
    ),
    own(headerIndex),
    ...given(
      Use.appends,
      { kind: 'reserve', pool: 'gameplay', counter: Counter.appendedEnd },
      { kind: 'reserve', pool: 'lists', counter: Counter.lists + ListCounter.needed },
      own(headerIndex + REPLAY),
      run('postAppended', ACTORS),
    ),
    ...given(Use.spawns, run('countSpawns', BODIES, headerIndex), scanCells, run('spawnBodies', BODIES)),
    ...given(Use.characters, run('driveCharacters', CHARACTERS)),
    ...given(Use.vehicles, run('driveVehicles', { to: Counter.drivenVehicles, pool: 'vehicles' })),
    ...given(Use.motors, run('driveMotors', { to: Counter.drivenJoints, pool: 'joints' })),
    ...given(Use.acts | Use.setsData, run('applyActions', ACTORS, headerIndex)),
  ];
}

/** After the narrow phase, in a world that has had a contact kernel. */
export function contactKernelCommands(kernels: readonly UserKernel[]): Command[] {
  const own = kernels.flatMap((kernel) => (kernel.when === 'contact' ? gameplayCommands(kernel, 0) : []));
  return [
    { kind: 'reserve', pool: 'contactEdits', counter: Counter.pairs },
    run('describeContacts', ACTIVE_PAIRS),
    ...own,
    run('dropContacts', ACTIVE_PAIRS),
    run('markDropped', BODIES),
  ];
}

/** The order of the kernels that wake islands, and put them to sleep. */
import type { Command } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { BODIES, BODIES_IN_ACTIVE_BLOCKS, CONTACTS, PAIRS, placeParts, run, when, wholeIf } from './commands.ts';

/** Before a pass: wakes the islands of edited bodies, and of their neighbours. */
export function wakeEditedCommands(byJoints: Command[]): Command[] {
  return when(Counter.wakeEdited, 'occasional', [
    run('wakeTouching', PAIRS),
    ...byJoints,
    run('wakeBodies', wholeIf(Counter.waking, BODIES_IN_ACTIVE_BLOCKS)),
    run('wakePairs', PAIRS),
  ]);
}

/** Wakes the islands that new contacts touch, in time to be solved in this pass. */
export function wakeCommands(kinds: number, begin: Command): Command[] {
  return when(Counter.waking, 'occasional', [
    run('wakeBodies', BODIES),
    run('wakePairs', PAIRS),
    ...placeParts(kinds),
    begin,
  ]);
}

export function sleepCommands(byJoints: Command[]): Command[] {
  return [
    ...when(Counter.sleepCheck, 'common', [run('measureMotion', BODIES_IN_ACTIVE_BLOCKS)]),
    ...when(Counter.maySleep, 'common', [
      run('linkContacts', CONTACTS),
      ...byJoints,
      run('reduceIslands', BODIES_IN_ACTIVE_BLOCKS),
      run('sleepIslands', BODIES_IN_ACTIVE_BLOCKS),
    ]),
  ];
}

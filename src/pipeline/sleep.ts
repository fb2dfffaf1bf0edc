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

const SET_BY_SLEEP_CHECK = new Set<number | undefined>([
  Counter.sleepCheck,
  Counter.maySleep,
  Counter.fillInactiveGrid,
]);

/** Leaves out the stages that only a step with a sleep check can run. */
export function withoutSleepCheck(commands: readonly Command[]): Command[] {
  return commands.filter(({ guard }) => !SET_BY_SLEEP_CHECK.has(guard?.counter));
}

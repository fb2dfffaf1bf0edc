/** Which of a job's commands are encoded. The host does not know how many rounds a loop will need. */
import type { Command, Dispatch, Guard } from '../backend.ts';
import type { Budgets } from './budgets.ts';
import { checkOf, launchesOf, serialLaunchOf, sizeOf, type CapacityOf, type Entry, type Launch } from './dispatches.ts';
import { WORKGROUP } from './shaders.ts';

/** One workgroup runs a round of up to the first size as quickly as a dispatch does, and up to the second in fair time. */
const SERIAL = { quick: 2 * WORKGROUP, most: 32 * WORKGROUP } as const;

export interface Conditions {
  readonly capacityOf: CapacityOf;
  readonly budgets: Budgets;
  readonly isCompiled: (entry: Entry) => boolean;
}

function allLaunchesOf(command: Command, capacityOf: CapacityOf): Launch[] {
  if (command.kind === 'reserve') return [checkOf(command, 0, 0, 0)];
  const serial = command.guard?.steps ? [serialLaunchOf(command as Dispatch, capacityOf)] : [];
  return [...launchesOf(command, capacityOf), ...serial];
}

/** Every shader that some commands may come to need. */
export function entriesOf(commands: readonly Command[]): Entry[] {
  return commands.flatMap((command) => allLaunchesOf(command, () => 1).map(({ entry }) => entry));
}

/** How many rounds to encode where any more would halt the device. */
function roundsWithSpare(guard: Guard, loop: readonly Command[], { budgets, isCompiled }: Conditions): number {
  const needed = budgets.neededBy(guard);
  const least = guard.isOccasional && !entriesOf(loop).every(isCompiled) ? 0 : guard.minRounds;
  return Math.max(needed && Math.ceil(1.5 * needed) + 1, least);
}

/**
 * The dispatches for the commands from `first` on. A loop has those of the rounds that it has needed lately. The rest are
 * run by one workgroup if they can be, and otherwise a check halts the device if they are due.
 */
export function schedule(commands: readonly Command[], first: number, conditions: Conditions): Launch[] {
  const { capacityOf, budgets } = conditions;
  const launches: Launch[] = [];
  /** Per counter, the last pass in which it was checked. */
  const checked = new Map<number, number>();
  let [loopEnd, rounds, isSerial] = [-1, 0, false];
  for (let at = first; at < commands.length; at++) {
    const command = commands[at];
    const { guard } = command;
    if (command.kind === 'reserve') {
      launches.push(checkOf(command, at, command.counter, capacityOf(command.pool)));
      continue;
    }
    if (guard && at > loopEnd) {
      loopEnd = at + guard.rest;
      const size = sizeOf(command, capacityOf);
      isSerial = guard.steps !== undefined && size <= SERIAL.most;
      if (isSerial) rounds = size <= SERIAL.quick ? 0 : budgets.neededBy(guard) + 1;
      else rounds = roundsWithSpare(guard, commands.slice(at, loopEnd + 1), conditions);
    }
    if (!guard || guard.round < rounds) {
      launches.push(...launchesOf(command, capacityOf));
      continue;
    }
    if (isSerial) launches.push(serialLaunchOf(command as Dispatch, capacityOf));
    else if (checked.get(guard.counter) !== guard.pass) launches.push(checkOf(command, at, guard.counter, guard.round));
    if (!isSerial) checked.set(guard.counter, guard.pass);
    at = loopEnd;
  }
  return launches;
}

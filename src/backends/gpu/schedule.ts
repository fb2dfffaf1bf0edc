/** Which of a job's commands are encoded. The host does not know how many rounds a loop will need. */
import type { Command, Dispatch } from '../backend.ts';
import type { Budgets } from './budgets.ts';
import {
  checkOf,
  launchesOf,
  rangeOf,
  serialLaunchOf,
  seriesLaunchesOf,
  sizeOf,
  type CapacityOf,
  type Entry,
  type Launch,
} from './dispatches.ts';
import { WORKGROUP } from './shaders.ts';

/** The most indices in a round that one workgroup is left to run. It takes about a millisecond for them. */
const MAX_SERIAL = 256 * WORKGROUP;

export interface Conditions {
  readonly capacityOf: CapacityOf;
  readonly budgets: Budgets;
  readonly isCompiled: (entry: Entry) => boolean;
}

function allLaunchesOf(command: Command, capacityOf: CapacityOf): Launch[] {
  if (command.kind === 'reserve') return [checkOf(command, 0, 0, 0)];
  const serial = command.guard?.isPlain || 'series' in command ? [serialLaunchOf(command as Dispatch, capacityOf)] : [];
  return [...launchesOf(command, capacityOf), ...serial];
}

/** Every shader that some commands may come to need. */
export function entriesOf(commands: readonly Command[]): Entry[] {
  return commands.flatMap((command) => allLaunchesOf(command, () => 1).map(({ entry }) => entry));
}

const withSpare = (needed: number): number => needed && needed + 1;

/** How many of a loop's rounds to encode: those that it has needed lately, and some to spare. */
function roundsOf(loop: readonly Command[], mayHalt: boolean, { budgets, isCompiled }: Conditions): number {
  const guard = loop[0].guard!;
  const needed = budgets.roundsOf(loop[0]);
  if (!mayHalt) return withSpare(needed);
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
  let [loopEnd, rounds, mayHalt] = [-1, 0, false];
  for (let at = first; at < commands.length; at++) {
    const command = commands[at];
    const { guard } = command;
    if (command.kind === 'reserve') {
      launches.push(checkOf(command, at, command.counter, capacityOf(command.pool)));
      continue;
    }
    if (guard && at > loopEnd) {
      loopEnd = at + guard.rest;
      mayHalt = !guard.isPlain || sizeOf(command, capacityOf) > MAX_SERIAL;
      rounds = roundsOf(commands.slice(at, loopEnd + 1), mayHalt, conditions);
    }
    if (!guard || guard.round < rounds) {
      if ('series' in command) launches.push(...seriesLaunchesOf(command, budgets.rangesOf(command), capacityOf));
      else launches.push(...launchesOf(command, capacityOf));
      continue;
    }
    if (guard.isPlain) {
      if (mayHalt) launches.push(checkOf(command, at, rangeOf(command)!.to, MAX_SERIAL));
      launches.push(serialLaunchOf(command as Dispatch, capacityOf));
    } else if (checked.get(guard.counter) !== guard.pass) {
      launches.push(checkOf(command, at, guard.counter, guard.round));
      checked.set(guard.counter, guard.pass);
    }
    at = loopEnd;
  }
  return launches;
}

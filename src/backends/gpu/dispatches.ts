/** The dispatches that carry out a command. */
import type { Command, Dispatch, Range, Reserve } from '../backend.ts';
import { MAX_BUCKETS, RADIX, SORT_TILES, TILE, type PRIMITIVES } from './primitives.ts';
import { WORKGROUP, type Call } from './shaders.ts';

/** Enough invocations to fill the largest GPU. More would have nothing to do. */
const MAX_WORKGROUPS = 4096;
/** The most workgroups in a dispatch, and so the most tiles in a scan. */
const MAX_TILES = 65535;

export const SCRATCH_WORDS = { scan: MAX_TILES, group: 3 * MAX_BUCKETS, sort: RADIX * (SORT_TILES + 1) } as const;

/** Which shader: a primitive, a kernel, or a kernel whose rounds one workgroup runs. */
export type Entry =
  | { readonly kind: 'primitive'; readonly name: keyof typeof PRIMITIVES }
  | { readonly kind: 'kernel' | 'serial'; readonly name: string };

/** One dispatch, before it has a pipeline and buffers. */
export interface Launch {
  readonly command: Command;
  readonly entry: Entry;
  /** A primitive's input, output and any further buffer. */
  readonly operands?: readonly string[];
  readonly workgroups: number;
  readonly call: Call;
}

export type CapacityOf = (pool: string) => number;

/** The most indices that a command is likely to have. */
export function sizeOf(command: Exclude<Command, Reserve>, capacityOf: CapacityOf): number {
  const over = command.kind === 'move' ? command.words : command.over;
  return typeof over === 'number' ? over : Math.ceil(capacityOf(over.pool) * (over.share ?? 1));
}

export function rangeOf(command: Exclude<Command, Reserve>): Range | undefined {
  return command.kind === 'move' || typeof command.over === 'number' ? undefined : command.over;
}

function callOf(command: Exclude<Command, Reserve>, size: number): Call {
  const [{ guard }, range] = [command, rangeOf(command)];
  return { begin: range?.from, end: range?.to, limit: size, guard: guard?.counter, round: guard?.round };
}

/** Halts the device at the command numbered `at`, if that is due and a counter is past `limit`. */
export function checkOf(command: Command, at: number, counter: number, limit: number): Launch {
  const entry = { kind: 'primitive', name: 'check' } as const;
  const call = { guard: command.guard?.counter, round: command.guard?.round, end: counter, limit, command: at };
  return { command, entry, operands: [], workgroups: 1, call };
}

/** From `command` on, a plain loop's remaining rounds or a series' ranges, in one workgroup. */
export function serialLaunchOf(command: Dispatch, capacityOf: CapacityOf): Launch {
  const { kernel, argument, guard, series } = command;
  const steps = series
    ? { rounds: series.count, rangeStep: series.step }
    : { rounds: guard!.maxRounds - guard!.round, roundStep: 1 };
  const call = { ...callOf(command, sizeOf(command, capacityOf)), argument, ...steps };
  return { command, entry: { kind: 'serial', name: kernel }, workgroups: 1, call };
}

/** A series whose first `wide` ranges have a dispatch each, and whose others share one workgroup. */
export function seriesLaunchesOf(command: Dispatch, wide: number, capacityOf: CapacityOf): Launch[] {
  const { count, step } = command.series!;
  const shifted = ({ call, ...launch }: Launch, by: number): Launch => ({
    ...launch,
    call: {
      ...call,
      begin: call.begin! + by * step,
      end: call.end! + by * step,
      argument: command.argument + by,
      rounds: count - by,
    },
  });
  const [[first], serial] = [launchesOf(command, capacityOf), serialLaunchOf(command, capacityOf)];
  return Array.from({ length: Math.min(wide + 1, count) }, (_, at) => shifted(at < wide ? first : serial, at));
}

export function launchesOf(command: Exclude<Command, Reserve>, capacityOf: CapacityOf): Launch[] {
  const size = sizeOf(command, capacityOf);
  if (size === 0) return [];
  const [call, tiles] = [callOf(command, size), Math.ceil(size / TILE)];
  const primitive = (name: keyof typeof PRIMITIVES, workgroups: number, operands: string[], fields?: Call): Launch => ({
    command,
    entry: { kind: 'primitive', name },
    operands,
    workgroups,
    call: { ...call, ...fields },
  });
  switch (command.kind) {
    case 'dispatch': {
      const { kernel: name, argument } = command;
      const workgroups = Math.min(Math.ceil(size / WORKGROUP), MAX_WORKGROUPS);
      return [{ command, entry: { kind: 'kernel', name }, workgroups, call: { ...call, argument } }];
    }
    case 'scan':
      return (['sumTiles', 'scanTiles'] as const).map((name) =>
        primitive(name, tiles, [command.sizes, command.starts]),
      );
    case 'group': {
      if (command.buckets >= MAX_BUCKETS) throw new Error(`A grouping of ${command.buckets} buckets is too large`);
      const [operands, fields] = [[command.keys, command.order], { limit: command.buckets, argument: command.starts }];
      return (['countKeys', 'placeKeys'] as const).map((name) => primitive(name, tiles, operands, fields));
    }
    case 'sort':
      return Array.from({ length: 8 }, (_, byte) => {
        const { keys, order, spare } = command;
        const operands = byte % 2 ? [keys, order, spare] : [keys, spare, order];
        return [
          primitive('countDigits', tiles, operands, { argument: byte }),
          primitive('scanDigits', RADIX, operands),
          primitive('placeDigits', tiles, operands, { argument: byte }),
        ];
      }).flat();
    case 'move': {
      const fields = { argument: command.fromWord, command: command.toWord };
      return [primitive('move', Math.min(tiles, MAX_WORKGROUPS), [command.from, command.to], fields)];
    }
  }
}

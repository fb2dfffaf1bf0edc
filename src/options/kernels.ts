/** What `scree/kernels` passes to a world: plain data, so that a world needs neither TypeGPU nor the compiler. */
import * as v from 'valibot';
import type { Program } from '../backends/backend.ts';
import { number, oneOf, record, whole } from '../input/schema.ts';
import { BITS, LENGTH } from '../input/values.ts';

export interface Field<Name extends string = string> {
  readonly name: Name;
  readonly scalar: 'f32' | 'i32' | 'u32';
  /** The size, in 32-bit words. */
  readonly width: number;
  /** The offset in the record, in 32-bit words. */
  readonly at: number;
}

export interface DataDefinition<Name extends string = string> {
  readonly fields: readonly Field<Name>[];
}

/** What `defineData`, `defineTable` and `defineList` give. */
export interface StoreDefinition<
  Name extends string = string,
  Kind = 'data' | 'table' | 'list',
> extends DataDefinition<Name> {
  readonly kind: Kind;
  /** Of a record, in 32-bit words. */
  readonly width: number;
  /** Its name and its fields, by which a snapshot knows it. */
  readonly key: string;
  readonly isNamed: boolean;
}

export const MAX_TABLE_WORDS = 2 ** 28;

export interface TableRange {
  /** The first row to write. The others are kept. Default: the table is replaced whole. */
  readonly start?: number;
  /** How many rows to write. Default: as many as are given. */
  readonly count?: number;
}

const rows = v.optional(whole(0, MAX_TABLE_WORDS));
export const tableRange = record({ start: rows, count: rows });

/** A compiled user kernel. `fields` describes its parameters. */
export interface KernelDefinition<Name extends string = string> extends DataDefinition<Name> {
  readonly name: string;
  readonly program: Program;
  /** What it runs for. */
  readonly subject: 'body' | 'contact';
  /** Bits for the features that it uses. */
  readonly uses: number;
  readonly stores: readonly StoreDefinition[];
  /** Maps a line of the program to its location in the user's code. */
  readonly locate: (line: number) => string;
}

export type KernelParams<Name extends string = string> = Partial<Record<Name, number | ArrayLike<number>>>;

export interface KernelUse<Name extends string = string> {
  /** The kernel runs for each enabled body whose `group` shares a bit with this mask, or for each of their contacts. Default: all bits. */
  readonly group?: number;
  /** Whether it runs before or after each step. Default `'before'`. Kernels run in the order they were added. */
  readonly when?: 'before' | 'after';
  /** The initial values of its parameters. Each defaults to 0. */
  readonly params?: KernelParams<Name>;
  /** A group mask for the pool of disabled bodies that `spawn` enables. Default: none. */
  readonly spawns?: number;
  /** The typical radius of its neighbour queries, in metres. Affects only their speed and order. Default 2. */
  readonly reach?: number;
}

const groups = v.optional(number(BITS));
export const kernelUse = record({
  group: groups,
  when: v.optional(oneOf(['before', 'after'])),
  params: v.optional(v.unknown()),
  spawns: groups,
  reach: v.optional(number(LENGTH)),
});

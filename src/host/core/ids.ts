import { InputError } from '../../input/error.ts';
import { describe, isList } from '../../input/values.ts';
import { SLOT_BITS } from '../../kernels/core/constants.ts';
import { MAX_BODIES } from '../../options/bodies.ts';

const SLOT_MASK = MAX_BODIES - 1;
const LAST_GENERATION = (1 << (32 - SLOT_BITS)) - 1;

/** Parts get their slots in groups of this many, so that a kernel for bodies can skip all its SIMD lanes at once. */
const PART_GROUP = 4;

export interface SavedIds {
  readonly bySlot: Uint32Array;
  readonly free: Uint32Array;
  /** Default: none. */
  readonly freeParts?: Uint32Array;
}

/** Allocates generational ids: the slot in the low bits, and a count of its uses above. No id is ever reused. */
export class Ids {
  /** Slots ever used. Kernels visit them all. */
  slotCount = 0;
  liveCount = 0;
  /** The id of each slot's body, or 0. */
  private bySlot = new Uint32Array(64);
  /** The next id of each free slot. A slot whose generations have run out is not used again. */
  private free: number[] = [];
  /** The same for the slots that are kept for compounds' parts. */
  private freeParts: number[] = [];

  private listed: { ids: Uint32Array; slots: Uint32Array } | undefined;
  private readonly noun: string;

  constructor(noun: 'body' | 'joint' | 'vehicle') {
    this.noun = noun;
  }

  /** The most that `slotCount` would be after adding this many bodies and parts. */
  slotsAfter(count: number, parts = 0): number {
    const newParts = parts - this.freeParts.length;
    return this.slotCount + Math.max(count - this.free.length, 0) + (newParts > 0 ? newParts + 2 * PART_GROUP : 0);
  }

  take(): number {
    const id = this.takeHidden();
    this.bySlot[id & SLOT_MASK] = id;
    this.liveCount++;
    this.listed = undefined;
    return id;
  }

  /** Allocates a slot for a wall. `has` is false for its id. */
  takeHidden(): number {
    return this.free.pop() ?? MAX_BODIES + this.extend(1);
  }

  /** The same for a compound's part. It may add other slots too, which are free. */
  takePart(): number {
    if (this.freeParts.length === 0) {
      const first = this.extend(PART_GROUP + (-this.slotCount & (PART_GROUP - 1)));
      for (let slot = this.slotCount - 1; slot >= first; slot--)
        (slot < this.slotCount - PART_GROUP ? this.free : this.freeParts).push(MAX_BODIES + slot);
    }
    return this.freeParts.pop()!;
  }

  releasePart(id: number): void {
    this.freeParts.push(id);
  }

  /** Adds slots, and gives the first. */
  private extend(count: number): number {
    this.slotCount += count;
    if (this.slotCount > this.bySlot.length) {
      const grown = new Uint32Array(2 * this.slotCount);
      grown.set(this.bySlot);
      this.bySlot = grown;
    }
    return this.slotCount - count;
  }

  release(slot: number): void {
    const id = this.bySlot[slot];
    if (id >>> SLOT_BITS < LAST_GENERATION) this.free.push(id + MAX_BODIES);
    this.bySlot[slot] = 0;
    this.liveCount--;
    this.listed = undefined;
  }

  has(id: unknown): boolean {
    return typeof id === 'number' && id > 0 && this.bySlot[id & SLOT_MASK] === id;
  }

  slotOf(where: string, id: number, name = 'id'): number {
    if (!this.has(id))
      throw new InputError(`${where}: ${name} ${describe(id)} is stale, or not a ${this.noun} of this world`);
    return id & SLOT_MASK;
  }

  slotsOf(where: string, ids: ArrayLike<number>): Uint32Array {
    if (!isList(ids)) throw new InputError(`${where}: ids must be a list of ${this.noun} ids, not ${describe(ids)}`);
    const slots = new Uint32Array(ids.length);
    for (let at = 0; at < ids.length; at++) {
      slots[at] = this.has(ids[at]) ? ids[at] & SLOT_MASK : this.slotOf(where, ids[at], `ids[${at}] =`);
    }
    return slots;
  }

  /** Every body's id, in slot order. */
  all(): Uint32Array {
    return this.listing().ids.slice();
  }

  /** The ids asked for, or all, as a copy, and their slots, which must not be changed. */
  choose(where: string, ids: ArrayLike<number> | undefined): [ids: Uint32Array, slots: Uint32Array] {
    if (ids === undefined) return [this.all(), this.listing().slots];
    const slots = this.slotsOf(where, ids);
    return [new Uint32Array(ids), slots];
  }

  private listing(): { ids: Uint32Array; slots: Uint32Array } {
    if (this.listed) return this.listed;
    const [ids, slots] = [new Uint32Array(this.liveCount), new Uint32Array(this.liveCount)];
    for (let slot = 0, at = 0; at < ids.length; slot++)
      if (this.bySlot[slot]) ids[at] = this.bySlot[(slots[at++] = slot)];
    return (this.listed = { ids, slots });
  }

  save(): SavedIds {
    return {
      bySlot: this.bySlot.slice(0, this.slotCount),
      free: Uint32Array.from(this.free),
      freeParts: Uint32Array.from(this.freeParts),
    };
  }

  load({ bySlot, free, freeParts }: SavedIds): void {
    this.bySlot = bySlot.slice();
    this.free = Array.from(free);
    this.freeParts = Array.from(freeParts ?? []);
    this.listed = undefined;
    this.slotCount = bySlot.length;
    this.liveCount = bySlot.reduce((count, id) => count + Number(id !== 0), 0);
  }

  /** 0 if the slot has no body that callers can see. */
  idOf(slot: number): number {
    return this.bySlot[slot];
  }
}

export function slotOfId(id: number): number {
  return id & SLOT_MASK;
}

export function checkDistinct(where: string, slots: ArrayLike<number>): void {
  const sorted = new Uint32Array(slots).toSorted();
  for (let at = 1; at < sorted.length; at++) {
    if (sorted[at] === sorted[at - 1])
      throw new InputError(`${where}: ids[${Array.from(slots).lastIndexOf(sorted[at])}] is listed twice`);
  }
}

import type { World } from '../index.ts';

/** How a place is drawn. A body that is new to its place has no earlier pose. */
export const Showing = { hidden: 0, fresh: 1, blended: 2 } as const;

/** Gives bodies places that they keep, and says when their poses must be taken again, and how to blend the last two. */
export class Trail {
  /** By place. An empty place borrows another's id, so that all can be asked for at once. */
  ids = new Uint32Array(0);
  showing = new Float32Array(0);
  private readonly world: World<boolean>;
  private readonly places = new Map<number, number>();
  private readonly free: number[] = [];
  private revision = -1;
  private earlierStep = -1;
  private step = -1;

  constructor(world: World<boolean>) {
    this.world = world;
  }

  /** Whether the poses in hand become the earlier ones. `members` is called only if bodies may have come or gone. */
  advance(members: () => Iterable<number>, membersChanged = false): boolean {
    const { revision, stepCount } = this.world;
    const hasStepped = stepCount !== this.step;
    if (hasStepped) {
      // After a rollback there is nothing to blend from.
      const next = stepCount > this.step ? Showing.blended : Showing.fresh;
      this.showing = this.showing.map((showing) => showing && next);
      [this.earlierStep, this.step] = [this.step, stepCount];
    }
    if (revision !== this.revision || membersChanged) this.seat(new Set(members()));
    this.revision = revision;
    return hasStepped;
  }

  placeOf(id: number): number | undefined {
    return this.places.get(id);
  }

  /** The share of the way from the poses after one step to those after another, for a share of the last step. */
  blend(share: number, from = this.earlierStep, to = this.step): number {
    return Math.min(1 + (this.step - 1 + share - to) / Math.max(to - from, 1), 1);
  }

  private seat(members: ReadonlySet<number>): void {
    const { places, free } = this;
    for (const [id, place] of places) if (!members.has(id) && places.delete(id)) free.push(place);
    if (members.size === 0) free.length = 0;
    const length = Math.max(places.size + free.length, members.size);
    const showing = new Float32Array(length);
    this.ids = new Uint32Array(length).fill(members.values().next().value ?? 0);
    for (const id of members) {
      const kept = places.get(id);
      const place = kept ?? free.pop() ?? places.size;
      places.set(id, place);
      this.ids[place] = id;
      showing[place] = kept === undefined ? Showing.fresh : this.showing[place];
    }
    this.showing = showing;
  }
}

import { d } from 'typegpu';
import { Location } from '../../core/schemas.ts';

const atomicU32 = d.atomic(d.u32);

/** A body's recent motion, and its union-find node. */
export const SleepState = d.struct({
  /** Its motion at the last sleep check and the one before, as fractions of the sleep threshold. */
  moved: d.f32,
  movedBefore: d.f32,
  /** A lower slot of the same island, or its own. While it sleeps, the island's lowest. */
  parent: atomicU32,
  /**
   * At an island's root: its `IslandFlag` bits, its greatest `moved` and `movedBefore` as bits, and the `passStamp` at
   * which it woke.
   */
  islandFlags: atomicU32,
  maxMoved: atomicU32,
  maxMovedBefore: atomicU32,
  wakeStamp: atomicU32,
  /** Its `Company` bits since it was last edited. */
  company: atomicU32,
  /** Where it has stayed near, its last distance from there, and its path and the sleep checks since it came. */
  anchor: Location,
  distance: d.f32,
  path: d.f32,
  checks: d.u32,
  /** `company`, as the last check began. */
  companyBefore: d.u32,
});

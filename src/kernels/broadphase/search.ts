import { d, std } from 'typegpu';
import { mayMeet } from '../bodies/filter.ts';
import { hasFlag, kindOf } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, Kind } from '../constants.ts';
import { counter } from '../counters.ts';
import { Volume } from '../schemas.ts';
import { bucketOf, cellAt, densityOf, liftedVolumeOf } from './grid.ts';
import { boxesOverlap, levelOf, Tag, volumesOverlap, type Volume as VolumeData } from './volumes.ts';

/** A body that moved searches this many levels below its own. Smaller bodies than that search for it instead. */
const LEVELS_DOWN = 2;

/** Of two bodies, exactly one looks after their pair: the one that moved, unless it is far larger than the other. */
function isInCharge(tag: number, other: number): boolean {
  'use gpu';
  if (!hasFlag(tag | other, Tag.moved) || !hasFlag(tag | other, Tag.mobile)) return false;
  if (levelOf(other) > levelOf(tag) + LEVELS_DOWN) return true;
  const isLower = (tag & (Tag.level | Tag.slot)) < (other & (Tag.level | Tag.slot));
  return hasFlag(tag, Tag.moved) && (isLower || !hasFlag(other, Tag.moved));
}

function earlierVolume(volume: VolumeData): VolumeData {
  'use gpu';
  if (hasFlag(volume.tag, Tag.moved)) return Volume(buffers.$.proxies[volume.tag & Tag.slot].previous);
  return Volume(volume);
}

function isNewPair(a: VolumeData, b: VolumeData): boolean {
  'use gpu';
  if (!isInCharge(a.tag, b.tag) || !volumesOverlap(a, b)) return false;
  if (!hasFlag(a.tag | b.tag, Tag.renewed) && volumesOverlap(earlierVolume(a), earlierVolume(b))) return false;
  const first = buffers.$.bodies[a.tag & Tag.slot];
  const second = buffers.$.bodies[b.tag & Tag.slot];
  return mayMeet(first.owner, second.owner) && std.min(kindOf(first.flags), kindOf(second.flags)) !== Kind.mesh;
}

/** The levels in which a body can have a new pair that it is in charge of, as a bit mask. */
function levelsToSearch(tag: number): number {
  'use gpu';
  const fromOwn = d.u32(0xffffffff) << levelOf(tag);
  if (hasFlag(tag, Tag.moved)) return counter(Counter.levelsUsed) & (fromOwn | (fromOwn >>> LEVELS_DOWN));
  return counter(Counter.levelsMoved) & (fromOwn << (LEVELS_DOWN + 1));
}

/** Makes a function that calls `visit(slot, other, ordinal)` for each new pair of a body, and returns their number. */
export function searchWith(visit: (slot: number, other: number, ordinal: number) => void): (slot: number) => number {
  function searchRow(own: VolumeData, level: number, first: d.v3i, cells: number, foundBefore: number): number {
    'use gpu';
    const cellCount = buffers.$.params.cellCount;
    const entryCount = buffers.$.cellStarts[cellCount];
    const from = bucketOf(first, level);
    const to = from + cells;
    const end = buffers.$.cellStarts[to & (cellCount - 1)] + std.select(d.u32(0), entryCount, to >= cellCount);
    let found = d.u32(foundBefore);
    for (let at = buffers.$.cellStarts[from]; at < end; at++) {
      const other = Volume(buffers.$.entries[std.select(at, at - entryCount, at >= entryCount)]);
      if (!boxesOverlap(own, other)) continue;
      // Other rows share these buckets. Their entries are met when their own row is searched.
      const cell = cellAt(other.min, densityOf(level));
      if (levelOf(other.tag) !== level || cell.y !== first.y || cell.z !== first.z) continue;
      if (isNewPair(own, other)) {
        visit(own.tag & Tag.slot, other.tag & Tag.slot, found);
        found++;
      }
    }
    return found;
  }

  return (slot) => {
    'use gpu';
    const own = liftedVolumeOf(slot);
    let found = d.u32(0);
    if (!hasFlag(own.tag, Tag.present)) return found;
    for (let levels = levelsToSearch(own.tag); levels !== 0; levels &= levels - 1) {
      const level = std.countTrailingZeros(levels);
      const width = std.bitcast(d.u32, d.f32)(counter(Counter.levelWidths + level));
      const low = cellAt(own.min - d.vec3f(width * 1.000001), densityOf(level));
      const high = cellAt(own.max, densityOf(level));
      for (let z = low.z; z <= high.z; z++) {
        for (let y = low.y; y <= high.y; y++) {
          found = searchRow(own, level, d.vec3i(low.x, y, z), d.u32(high.x - low.x + 1), found);
        }
      }
    }
    return found;
  };
}

import { d, std } from 'typegpu';
import { collides, hasFlag, worldExtents } from '../bodies/traits.ts';
import { travelOf } from '../bodies/travel.ts';
import { bucketOf, cellAt, densityOf } from '../broadphase/grid.ts';
import { levelFor, Tag } from '../broadphase/volumes.ts';
import { buffers } from '../buffers.ts';
import { Counter, Flag, LEVELS, SLOT_BITS } from '../constants.ts';
import { counter, raiseCounter, resetGrid, setCounter } from '../counters.ts';
import { Box } from '../geometry/meshes.ts';
import { kernel } from '../kernel.ts';
import { largestAxis } from '../math/vector.ts';
import { Volume } from '../schemas.ts';
import { reaches, spanIn, type Sweep } from './sweep.ts';

/*
 * Queries fill the broad phase's grid with bodies' tight bounds, which leaves the step's own volumes as they were.
 * So a query sees a body as soon as it is added or moved, and never changes what a later step does.
 */

/** Runs once. */
export const resetIndex = kernel(() => {
  'use gpu';
  resetGrid();
  for (let word = 0; word < 6 * LEVELS; word++) setCounter(Counter.levelBounds + word, 0);
});

/** A number whose order as an unsigned integer is the float's own. */
function ordered(value: number): number {
  'use gpu';
  const bits = std.bitcast(d.f32, d.u32)(value);
  return std.select(bits | 0x80000000, ~bits, bits >= 0x80000000);
}

function boundAt(word: number): number {
  'use gpu';
  const bits = counter(Counter.levelBounds + word);
  return std.bitcast(d.u32, d.f32)(std.select(~bits, bits & 0x7fffffff, bits >= 0x80000000));
}

/** Writes a slot's own bounds, and if it is to be found, widens those of its level. */
export function enterBounds(slot: number, box: Box, isPresent: boolean, leastLevel: number): void {
  'use gpu';
  const bounds = Volume({ min: box.min, max: box.max, radius: 0, tag: 0 });
  if (isPresent) {
    const level = std.max(levelFor(bounds), d.u32(leastLevel));
    bounds.tag = slot | (level << SLOT_BITS) | Tag.present;
    for (let axis = d.u32(0); axis < 3; axis++) {
      raiseCounter(Counter.levelBounds + 6 * level + axis, ordered(-bounds.min[axis]));
      raiseCounter(Counter.levelBounds + 6 * level + 3 + axis, ordered(bounds.max[axis]));
    }
  }
  buffers.$.proxies[slot].bounds = Volume(bounds);
}

export function tightBoundsOf(slot: number): Box {
  'use gpu';
  const body = buffers.$.bodies[slot];
  const extents = worldExtents(body.flags, body.size, body.rotation) + std.abs(body.position) * 2e-7;
  return Box({ min: body.position - extents, max: body.position + extents });
}

/** One body: enters its tight bounds. */
export const boundBodies = kernel((slot, isTravelling) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  const box = tightBoundsOf(slot);
  if (isTravelling !== 0) {
    box.min += std.min(travelOf(body.owner), d.vec3f());
    box.max += std.max(travelOf(body.owner), d.vec3f());
  }
  enterBounds(slot, box, collides(body.flags) && !hasFlag(body.flags, Flag.wall), 0);
});

export function boundsOfLevel(level: number): Box {
  'use gpu';
  const at = 6 * level;
  return Box({
    min: std.neg(d.vec3f(boundAt(at), boundAt(at + 1), boundAt(at + 2))),
    max: d.vec3f(boundAt(at + 3), boundAt(at + 4), boundAt(at + 5)),
  });
}

/**
 * Makes a walk that calls `visit` for each body whose bounds a sweep reaches, and for some twice. `visit` may shorten
 * the sweep. Each level is crossed one slab of cells at a time, along the sweep's main axis. Where that would take
 * longer than looking at every body, as across a nearly empty world, it does that instead.
 */
export function walkGridWith<State extends { sweep: Sweep }>(
  visit: (state: d.ref<State>, slot: number) => void,
): (state: d.ref<State>) => void {
  function visitRun(state: d.ref<State>, from: number, end: number, entryCount: number): void {
    'use gpu';
    for (let at = d.u32(from); at < end; at++) {
      const entry = buffers.$.entries[std.select(at, at - entryCount, at >= entryCount)];
      if (reaches(state.$.sweep, Box({ min: entry.min, max: entry.max }))) visit(state, entry.tag & Tag.slot);
    }
  }

  return (state) => {
    'use gpu';
    const cellCount = buffers.$.params.cellCount;
    const entryCount = buffers.$.cellStarts[cellCount];
    const origin = d.vec3f(state.$.sweep.origin);
    const direction = d.vec3f(state.$.sweep.direction);
    const main = largestAxis(std.abs(direction));
    const mainCells = d.vec3i(main);
    const pace = std.dot(main, state.$.sweep.pace);
    let budget = d.f32(entryCount + 64);
    // Large bodies first: a floor cuts a ray short before the small ones are searched.
    for (let levels = counter(Counter.levelsUsed); levels !== 0;) {
      const level = 31 - std.countLeadingZeros(levels);
      levels ^= d.u32(1) << level;
      const bounds = boundsOfLevel(level);
      const span = spanIn(state.$.sweep, bounds);
      if (span.x > span.y) continue;
      const density = densityOf(level);
      const ahead = state.$.sweep.extents + (std.abs(origin) + d.vec3f(span.y)) * 1e-6;
      const behind = ahead + d.vec3f(std.bitcast(d.u32, d.f32)(counter(Counter.levelWidths + level)));
      const near = origin + direction * span.x;
      const far = origin + direction * span.y;
      const lowest = cellAt(std.max(std.min(near, far) - behind, bounds.min), density);
      const highest = cellAt(std.min(std.max(near, far) + ahead, bounds.max), density);
      const slabs = std.dot(mainCells, highest - lowest) + 1;
      for (let crossed = 0; crossed < slabs; crossed++) {
        const slab = std.select(std.dot(mainCells, lowest) + crossed, std.dot(mainCells, highest) - crossed, pace < 0);
        const start = d.f32(slab) / std.max(density, 1e-20) - std.dot(main, origin);
        const times =
          d.vec2f(start - std.dot(main, ahead), start + 1 / std.max(density, 1e-20) + std.dot(main, behind)) * pace;
        const enter = std.select(std.max(std.min(times.x, times.y), span.x), span.x, density === 0);
        if (enter > state.$.sweep.limit) break;
        const leave = std.min(std.max(times.x, times.y), std.min(span.y, state.$.sweep.limit));
        const first = origin + direction * enter;
        const last = origin + direction * std.select(leave, span.y, density === 0);
        const isMain = std.gt(main, d.vec3f());
        const low = std.select(std.max(cellAt(std.min(first, last) - behind, density), lowest), d.vec3i(slab), isMain);
        const high = std.select(std.min(cellAt(std.max(first, last) + ahead, density), highest), d.vec3i(slab), isMain);
        const cells = d.vec3u(std.max(high - low + d.vec3i(1), d.vec3i()));
        budget -= 1 + d.f32(cells.x) * d.f32(cells.y) * d.f32(cells.z);
        const isSpent = budget < 0 || cells.x >= cellCount;
        const rows = std.select(cells.y * cells.z, d.u32(1), isSpent);
        let cell = d.vec3i(low);
        for (let row = d.u32(0); row < rows; row++) {
          const from = bucketOf(cell, level);
          const to = from + cells.x;
          const end = buffers.$.cellStarts[to & (cellCount - 1)] + std.select(d.u32(0), entryCount, to >= cellCount);
          visitRun(
            state,
            std.select(buffers.$.cellStarts[from], d.u32(0), isSpent),
            std.select(end, entryCount, isSpent),
            entryCount,
          );
          cell = std.select(cell + d.vec3i(0, 1, 0), d.vec3i(low.x, low.y, cell.z + 1), cell.y === high.y);
        }
        if (isSpent) return;
      }
    }
  };
}

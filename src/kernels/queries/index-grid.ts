import { d, std } from 'typegpu';
import { levelFor, Tag } from '../collide/broadphase/bounds.ts';
import {
  boundsOfLevel,
  densityOf,
  entryAt,
  gridOf,
  runOf,
  widthOfLevel,
  type Grid,
} from '../collide/broadphase/cells.ts';
import { CellRange, cellRangeOf, clippedCellRangeOf, rowAfter } from '../collide/broadphase/rows.ts';
import { FatBounds } from '../collide/broadphase/schemas.ts';
import { Broadphase } from '../collide/broadphase/state.ts';
import { isBlockActive } from '../core/bodies/active-blocks.ts';
import { displacementOf } from '../core/bodies/displacement.ts';
import { hasFlag } from '../core/bodies/flags.ts';
import { Flag, SLOT_BITS } from '../core/constants.ts';
import { counter } from '../core/counters.ts';
import { wideKernel } from '../core/kernel.ts';
import { Box } from '../core/math/box.ts';
import { largestAxis } from '../core/math/vector.ts';
import { Core } from '../core/state.ts';
import {
  GRID_BOUNDS_ROUNDING,
  GRID_SEARCH_ROUNDING,
  MIN_CELL_DENSITY,
  TIGHT_BOUNDS_ROUNDING,
} from '../core/tolerances.ts';
import { worldExtents } from '../shapes/convex.ts';
import { collides, swingRadius } from '../shapes/kinds.ts';
import { QueryBounds } from './constants.ts';
import { reaches, spanIn, type Sweep } from './sweep.ts';

/*
 * Queries fill the broad phase's grid with bodies' tight bounds, and leave the step's fat bounds alone. So a query sees
 * a body as soon as it is added or moved, and never changes what a later step does.
 */

/** Writes a slot's own bounds. */
export function enterBounds(slot: number, box: Box, isPresent: boolean, leastLevel: number): void {
  'use gpu';
  const bounds = FatBounds({ min: box.min, max: box.max, radius: 0, tag: 0 });
  if (isPresent) bounds.tag = slot | (std.max(levelFor(bounds), d.u32(leastLevel)) << SLOT_BITS) | Tag.present;
  Broadphase.$.proxies[slot].bounds = FatBounds(bounds);
}

export function tightBoundsOf(slot: number): Box {
  'use gpu';
  const body = Core.$.bodies[slot];
  const extents = worldExtents(body.flags, body.size, body.rotation) + std.abs(body.position) * TIGHT_BOUNDS_ROUNDING;
  return Box({ min: body.position - extents, max: body.position + extents });
}

/** One body: writes its own tight bounds, as a `QueryBounds` says. */
export const boundBodies = wideKernel((slot, which) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const box = tightBoundsOf(slot);
  if (which === QueryBounds.predicted && hasFlag(body.flags, Flag.dynamic)) {
    const motion = Core.$.motions[slot];
    const swing = d.vec3f(std.length(motion.spin) * swingRadius(body.flags, body.radius));
    box.min += (std.min(motion.velocity, d.vec3f()) - swing) * Core.$.params.wholeStep;
    box.max += (std.max(motion.velocity, d.vec3f()) + swing) * Core.$.params.wholeStep;
  } else if (which === QueryBounds.swept) {
    box.min += std.min(displacementOf(body.owner), d.vec3f());
    box.max += std.max(displacementOf(body.owner), d.vec3f());
  }
  enterBounds(slot, box, collides(body.flags) && !hasFlag(body.flags, Flag.wall), 0);
});

/** Tight bounds allow for rounding, but the fat bounds in the grid of inactive bodies do not. */
function padded(box: Box): Box {
  'use gpu';
  const slop = std.max(std.abs(box.min), std.abs(box.max)) * GRID_BOUNDS_ROUNDING;
  return Box({ min: box.min - slop, max: box.max + slop });
}

/**
 * Makes a walk that calls `visit` for each body whose bounds a sweep reaches, and for some twice. `visit` may shorten
 * the sweep. Each level is crossed one slab of cells at a time, along the sweep's main axis. Where that would take
 * longer than testing every body, as across a nearly empty world, it does that instead.
 */
export function walkGridWith<State extends { sweep: Sweep }>(
  visit: (state: d.ref<State>, slot: number) => void,
): (state: d.ref<State>) => void {
  function visitRun(state: d.ref<State>, grid: Grid, run: d.v2u): void {
    'use gpu';
    for (let at = run.x; at < run.y; at++) {
      const entry = Broadphase.$.entries[entryAt(grid, at)];
      const slot = entry.tag & Tag.slot;
      let box = Box({ min: entry.min, max: entry.max });
      if (grid.firstEntry > 0) box = padded(box);
      if (!reaches(state.$.sweep, box)) continue;
      if (grid.firstEntry === 0 || (!isBlockActive(slot) && collides(Core.$.bodies[slot].flags))) visit(state, slot);
    }
  }

  function walk(state: d.ref<State>, grid: Grid): void {
    'use gpu';
    const origin = d.vec3f(state.$.sweep.origin);
    const direction = d.vec3f(state.$.sweep.direction);
    const main = largestAxis(std.abs(direction));
    const mainCells = d.vec3i(main);
    const inverseDirection = std.dot(main, state.$.sweep.inverseDirection);
    let budget = d.f32(grid.entryCount + 64);
    // Large bodies first: a floor cuts a ray short before the small ones are searched.
    for (let levels = grid.levels; levels !== 0;) {
      const level = 31 - std.countLeadingZeros(levels);
      levels ^= d.u32(1) << level;
      const bounds = padded(boundsOfLevel(grid, level));
      const span = spanIn(state.$.sweep, bounds);
      if (span.x > span.y) continue;
      const density = densityOf(level);
      const ahead = state.$.sweep.extents + (std.abs(origin) + d.vec3f(span.y)) * GRID_SEARCH_ROUNDING;
      const behind = ahead + d.vec3f(widthOfLevel(grid, level));
      const near = origin + direction * span.x;
      const far = origin + direction * span.y;
      const whole = clippedCellRangeOf(std.min(near, far), std.max(near, far) + ahead, behind, bounds, density);
      const slabs = std.dot(mainCells, whole.high - whole.low) + 1;
      for (let crossed = 0; crossed < slabs; crossed++) {
        const slab = std.select(
          std.dot(mainCells, whole.low) + crossed,
          std.dot(mainCells, whole.high) - crossed,
          inverseDirection < 0,
        );
        const start = d.f32(slab) / std.max(density, MIN_CELL_DENSITY) - std.dot(main, origin);
        const times =
          d.vec2f(
            start - std.dot(main, ahead),
            start + 1 / std.max(density, MIN_CELL_DENSITY) + std.dot(main, behind),
          ) * inverseDirection;
        const enter = std.select(std.max(std.min(times.x, times.y), span.x), span.x, density === 0);
        if (enter > state.$.sweep.limit) break;
        const leave = std.min(std.max(times.x, times.y), std.min(span.y, state.$.sweep.limit));
        const first = origin + direction * enter;
        const last = origin + direction * std.select(leave, span.y, density === 0);
        const isMain = std.gt(main, d.vec3f());
        const reached = cellRangeOf(std.min(first, last), std.max(first, last) + ahead, behind, density);
        const range = CellRange({
          low: std.select(std.max(reached.low, whole.low), d.vec3i(slab), isMain),
          high: std.select(std.min(reached.high, whole.high), d.vec3i(slab), isMain),
        });
        const cells = d.vec3u(std.max(range.high - range.low + d.vec3i(1), d.vec3i()));
        budget -= 1 + d.f32(cells.x) * d.f32(cells.y) * d.f32(cells.z);
        const isOverBudget = budget < 0 || cells.x >= grid.cellCount;
        const rows = std.select(cells.y * cells.z, d.u32(1), isOverBudget);
        let cell = d.vec3i(range.low);
        for (let row = d.u32(0); row < rows; row++) {
          visitRun(
            state,
            grid,
            std.select(runOf(grid, cell, level, cells.x), d.vec2u(0, grid.entryCount), isOverBudget),
          );
          cell = rowAfter(range, cell);
        }
        if (isOverBudget) return;
      }
    }
  }

  // The grid of inactive bodies first: it has the static ones, which cut a ray short.
  return (state) => {
    'use gpu';
    for (let left = counter(Broadphase.counters.grids); left > 0; left--) walk(state, gridOf(left - 1));
  };
}

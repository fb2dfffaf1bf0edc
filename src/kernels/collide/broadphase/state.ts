import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';
import { GRID_COUNTERS, LEVELS } from './constants.ts';
import { FatBounds, FatBoundsReport, Proxy } from './schemas.ts';

export const Broadphase = defineStage({
  buffers: {
    proxies: { element: Proxy, pool: 'bodies', zeroed: true, saved: true },
    /** The grid: each bucket's size, where its entries start, and the entries. */
    cellSizes: { element: d.atomic(d.u32), pool: 'cells', zeroed: true },
    cellStarts: { element: d.u32, pool: 'cells' },
    entries: { element: FatBounds },
    fatBoundsReports: { element: FatBoundsReport },
  },
  counters: {
    /** From here to `levelBounds` are the `GRID_COUNTERS` that describe a grid. This is its number of buckets. */
    cells: {},
    /** Bit masks of the levels that hold a body, and that hold one that left its fat bounds. */
    levelsUsed: {},
    levelsMoved: {},
    /** Per level, the bits of the greatest width of an entry; and for queries, the box around its entries. */
    levelWidths: { words: LEVELS },
    levelBounds: { words: 6 * LEVELS },
    /** The same for the other two `Grids`. */
    savedGrids: { words: 2 * GRID_COUNTERS },
    /** One more than the finest level of the sorted grid, or 0 if that is stale. */
    sortedLevel: {},
    /** How many grids a search must look in. */
    grids: {},
    /** 1 if a body left its fat bounds in this pass; 1 if one did that is so large that inactive bodies must search for it. */
    regrid: { reset: 0 },
    largeBodyMoved: { reset: 0 },
    /** The level that the step's grid lifts small bodies to. */
    floorLevel: {},
    /** Over a sample of bodies, the sum of how many others were already in their bucket. */
    crowding: { contended: true },
  },
  records: { FatBoundsReport },
});

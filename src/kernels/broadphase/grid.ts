import { d, std } from 'typegpu';
import { collides, hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, CROWDING_SAMPLE, FINEST_EXPONENT, LEVELS, SLOT_BITS } from '../constants.ts';
import { counter, markCounter, raiseCounter } from '../counters.ts';
import { kernel } from '../kernel.ts';
import { TINY } from '../math/vector.ts';
import { Volume, VolumeReport } from '../schemas.ts';
import { levelOf, Tag, widthOf } from './volumes.ts';

/** Cell coordinates stop here, well inside an i32. Bodies beyond share the last cell, and still collide. */
const LAST_CELL = 2 ** 30;

/** Cells a metre. The top level takes volumes of any size, so it is a single cell. */
export function densityOf(level: number): number {
  'use gpu';
  const density = std.bitcast(d.u32, d.f32)((254 - FINEST_EXPONENT - level) << 23);
  return std.select(density, d.f32(0), level === LEVELS - 1);
}

export function cellAt(point: d.v3f, density: number): d.v3i {
  'use gpu';
  return d.vec3i(std.clamp(std.floor(point * density), d.vec3f(-LAST_CELL), d.vec3f(LAST_CELL)));
}

/** Rows are scattered over the table, but cells along x stay neighbours, so a query reads each row as one run. */
export function bucketOf(cell: d.v3i, level: number): number {
  'use gpu';
  let row = d.u32(cell.y) * 0x9e3779b1 + d.u32(cell.z) * 0x85ebca6b + level * 0x27d4eb2f;
  row = (row ^ (row >>> 15)) * 0x2c1b3c6d;
  return ((row >>> 8) + d.u32(cell.x)) & (buffers.$.params.cellCount - 1);
}

const MAX_LIFT = 3;

/** A body's volume, on the level that the step's grid has it on. Which level that is never affects a result. */
export function liftedVolumeOf(slot: number): d.Infer<typeof Volume> {
  'use gpu';
  const volume = Volume(buffers.$.proxies[slot].volume);
  const level = levelOf(volume.tag);
  volume.tag += std.min(std.max(counter(Counter.floorLevel), level) - level, MAX_LIFT) << SLOT_BITS;
  return volume;
}

function volumeOf(slot: number, isForQueries: number): d.Infer<typeof Volume> {
  'use gpu';
  if (isForQueries !== 0) return Volume(buffers.$.proxies[slot].bounds);
  return liftedVolumeOf(slot);
}

/** One body: joins the cell of its volume's lowest corner. Its rank there is arbitrary, and nothing depends on it. */
export const countCells = kernel((slot, isForQueries) => {
  'use gpu';
  const volume = volumeOf(slot, isForQueries);
  if (!hasFlag(volume.tag, Tag.present)) return;
  const level = levelOf(volume.tag);
  const cell = bucketOf(cellAt(volume.min, densityOf(level)), level);
  raiseCounter(Counter.levelWidths + level, std.bitcast(d.f32, d.u32)(widthOf(volume)));
  markCounter(Counter.levelsUsed, d.u32(1) << level);
  if (hasFlag(volume.tag, Tag.moved)) markCounter(Counter.levelsMoved, d.u32(1) << level);
  const rank = std.atomicAdd(buffers.$.cellSizes[cell], 1);
  if (rank > 0 && isForQueries === 0 && slot % CROWDING_SAMPLE === 0)
    std.atomicAdd(buffers.$.counters[Counter.crowding], rank);
  buffers.$.proxies[slot].cell = cell;
  buffers.$.proxies[slot].rankInCell = rank;
});

/** One body: copies its volume to its own place in the table. */
export const fillCells = kernel((slot, isForQueries) => {
  'use gpu';
  const proxy = buffers.$.proxies[slot];
  const volume = volumeOf(slot, isForQueries);
  if (hasFlag(volume.tag, Tag.present))
    buffers.$.entries[buffers.$.cellStarts[proxy.cell] + proxy.rankInCell] = Volume(volume);
});

/** One slot: writes its own report. */
export const reportVolumes = kernel((slot) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  const volume = liftedVolumeOf(slot);
  const density = std.max(densityOf(levelOf(volume.tag)), TINY);
  buffers.$.volumeReports[slot] = VolumeReport({
    min: volume.min,
    max: volume.max,
    body: std.select(d.u32(0), body.id, hasFlag(volume.tag, Tag.present) && collides(body.flags)),
    cell: d.vec3f(cellAt(volume.min, density)) / density,
    width: 1 / density,
  });
});

/** How a user's kernel finds other bodies: near it, along a ray, or touching it. */
import { tgpu, d, std } from 'typegpu';
import { Tag } from '../../collide/broadphase/bounds.ts';
import { boundsOfLevel, densityOf, entryAt, gridOf, runOf, widthOfLevel } from '../../collide/broadphase/cells.ts';
import { CellRange, clippedCellRangeOf, isInRow, rowAfter } from '../../collide/broadphase/rows.ts';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { isSensor } from '../../core/bodies/filter.ts';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { directionOr, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { GRID_SEARCH_ROUNDING } from '../../core/tolerances.ts';
import { rayOf, walkBodiesWith } from '../../queries/rays.ts';
import { Kind } from '../../shapes/registry.ts';
import { Events } from '../events/state.ts';
import { ownSlot } from './invocation.ts';
import { Gameplay } from './state.ts';

const Search = d.struct({
  centre: d.vec3f,
  radius: d.f32,
  mask: d.u32,
  /** The grid levels left to search, as a bit mask. */
  levels: d.u32,
  level: d.u32,
  range: CellRange,
  /** The first cell of the row being read, and the part of `entries` that is left of it. */
  row: d.vec3i,
  at: d.u32,
  end: d.u32,
  /** Whether the level is read as one row of all entries, that being quicker. */
  isWhole: d.u32,
});

const search = tgpu.privateVar(Search);

function startLevel(): void {
  'use gpu';
  const level = std.countTrailingZeros(search.$.levels);
  const grid = gridOf(0);
  const bounds = boundsOfLevel(grid, level);
  const reach = d.vec3f(search.$.radius) + std.abs(search.$.centre) * GRID_SEARCH_ROUNDING;
  const width = widthOfLevel(grid, level);
  search.$.levels &= search.$.levels - 1;
  search.$.level = level;
  search.$.range = clippedCellRangeOf(
    search.$.centre - reach,
    search.$.centre + reach,
    d.vec3f(width),
    bounds,
    densityOf(level),
  );
  search.$.row = d.vec3i(search.$.range.low);
  const cells = std.max(d.vec3f(search.$.range.high) - d.vec3f(search.$.range.low) + d.vec3f(1), d.vec3f());
  search.$.isWhole = d.u32(cells.x * cells.y * cells.z > d.f32(grid.entryCount));
  if (cells.x * cells.y * cells.z === 0) search.$.range.high = search.$.range.low - d.vec3i(1);
}

/** Returns whether there was another row. */
function nextRow(): boolean {
  'use gpu';
  if (search.$.isWhole === 0 && (search.$.row.y < search.$.range.high.y || search.$.row.z < search.$.range.high.z))
    search.$.row = rowAfter(search.$.range, search.$.row);
  else if (search.$.levels !== 0) startLevel();
  else return false;
  const grid = gridOf(0);
  const run = runOf(grid, search.$.row, search.$.level, d.u32(search.$.range.high.x - search.$.range.low.x + 1));
  search.$.at = std.select(run.x, d.u32(0), search.$.isWhole !== 0);
  search.$.end = std.select(run.y, grid.entryCount, search.$.isWhole !== 0);
  return true;
}

/** The next body of the search that `firstNeighbour` began, or 0. */
export const nextNeighbour = tgpu.fn(
  [],
  d.u32,
)(() => {
  'use gpu';
  const grid = gridOf(0);
  while (true) {
    if (search.$.at >= search.$.end) {
      if (!nextRow()) break;
      continue;
    }
    const entry = Broadphase.$.entries[entryAt(grid, search.$.at)];
    search.$.at++;
    const radius2 = search.$.radius * search.$.radius;
    if (squared(std.min(std.max(search.$.centre, entry.min), entry.max) - search.$.centre) > radius2) continue;
    const slot = entry.tag & Tag.slot;
    if (!isInRow(entry.tag, entry.min, search.$.level, search.$.row, search.$.isWhole !== 0) || slot === ownSlot.$)
      continue;
    const body = Core.$.bodies[slot];
    if (
      !hasFlag(body.flags, Flag.part) &&
      (body.group & search.$.mask) !== 0 &&
      squared(body.position - search.$.centre) <= radius2
    )
      return body.id;
  }
  return 0;
});

/** Begins a search for other bodies in these groups, with centres of mass within a radius of a point. Gives one, or 0. */
export const firstNeighbour = tgpu.fn(
  [d.vec3f, d.f32, d.u32],
  d.u32,
)((centre, radius, mask) => {
  'use gpu';
  search.$ = Search();
  search.$.centre = d.vec3f(centre);
  search.$.radius = radius;
  search.$.mask = mask;
  search.$.levels = std.select(d.u32(0), counter(Broadphase.counters.levelsUsed), radius >= 0);
  return nextNeighbour();
});

const rayMask = tgpu.privateVar(d.u32);

const walkOthers = walkBodiesWith((slot, ignored) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const isSolid = kindOf(body.flags) !== Kind.compound && !isSensor(slot);
  return isSolid && body.owner !== ignored && (body.group & rayMask.$) !== 0;
});

/** `body` is 0 for a miss. */
export const RayHit = d.struct({ body: d.u32, distance: d.f32, normal: d.vec3f });

/** The nearest hit on a body in these groups, other than the kernel's own and sensors. */
export const castRay = tgpu.fn(
  [d.vec3f, d.vec3f, d.f32, d.u32],
  RayHit,
)((origin, direction, maxDistance, mask) => {
  'use gpu';
  const heading = directionOr(direction, d.vec3f());
  const ray = d.ref(rayOf(origin, heading, std.min(maxDistance, 1e13)));
  ray.$.ignored = ownSlot.$;
  rayMask.$ = mask;
  if (squared(heading) > 0 && squared(origin) < 1e30) walkOthers(ray);
  if (ray.$.slot === NONE) return RayHit({ body: 0, distance: maxDistance, normal: d.vec3f() });
  return RayHit({ body: Core.$.bodies[ray.$.slot].id, distance: ray.$.sweep.limit, normal: ray.$.normal });
});

/** `normal` points at the other body, and `impulse` is that of a hit in the last step, or 0. A wall's `body` is 0. */
export const Contact = d.struct({ found: d.bool, body: d.u32, point: d.vec3f, normal: d.vec3f, impulse: d.f32 });
export type Contact = d.Infer<typeof Contact>;

const nextLink = tgpu.privateVar(d.u32);

/** The next contact of the kernel's own body. */
export const nextContact = tgpu.fn(
  [],
  Contact,
)(() => {
  'use gpu';
  if (nextLink.$ === NONE) return Contact();
  const touch = Events.$.touches[nextLink.$ >>> 1];
  const isB = (nextLink.$ & 1) !== 0;
  nextLink.$ = touch.next[nextLink.$ & 1];
  return Contact({
    found: true,
    body: std.select(touch.b, touch.a, isB),
    point: touch.point,
    normal: touch.normal * std.select(d.f32(1), d.f32(-1), isB),
    impulse: touch.stepImpulse,
  });
});

/** The first of what the kernel's own body touched in the last step: one for each pair of parts or triangles. */
export const firstContact = tgpu.fn(
  [],
  Contact,
)(() => {
  'use gpu';
  nextLink.$ = std.atomicLoad(Gameplay.$.actors[ownSlot.$].touch);
  return nextContact();
});

import { tgpu, d, std } from 'typegpu';
import { CROWDING_SAMPLE, GridFill, LEVELS } from './collide/broadphase/constants.ts';
import { resetGrid } from './collide/broadphase/grid.ts';
import { Broadphase } from './collide/broadphase/state.ts';
import { Pairs } from './collide/pairs/state.ts';
import { deactivateIdleBlocks, deactivateIdlePairBlocks } from './core/bodies/active-blocks.ts';
import { SUBSTEPS } from './core/constants.ts';
import { counter, setCounter } from './core/counters.ts';
import { kernel } from './core/kernel.ts';
import { Core } from './core/state.ts';
import { Islands } from './dynamics/islands/state.ts';
import { Particles } from './features/particles/state.ts';
import { LAYOUT } from './layout.ts';

const RESETS = [...LAYOUT.counters.values()].filter(({ reset }) => reset !== undefined);

/**
 * Picks the finest grid level in use. Among sparse bodies small cells only add work, so they grow until bodies share
 * them.
 */
function fitFloorLevel(): void {
  'use gpu';
  const bodies = Core.$.params.bodyCount;
  const crowding = (d.f32(counter(Broadphase.counters.crowding)) * CROWDING_SAMPLE) / d.f32(bodies + 1);
  let level = counter(Broadphase.counters.floorLevel);
  // Levels must match those with which the inactive grid was filled.
  if (counter(Core.counters.hasInactiveGrid) !== 0 || crowding > 8 || 4 * bodies > 5 * counter(Core.counters.bodies))
    level = 0;
  else if (crowding > 3) level = std.max(level, 1) - 1;
  else if (crowding < 0.5 && counter(Broadphase.counters.regrid) !== 0)
    level = std.min(
      std.max(level, std.countTrailingZeros(counter(Broadphase.counters.levelsUsed)) % LEVELS) + 1,
      LEVELS - 2,
    );
  setCounter(Broadphase.counters.floorLevel, level);
  setCounter(Broadphase.counters.crowding, 0);
}

/** Runs once, before anything else in a pass. */
export const resetCounters = kernel((_index, which) => {
  'use gpu';
  const params = Core.$.params;
  setCounter(Core.counters.pass, which);
  if (which === 0) setCounter(Core.counters.steps, counter(Core.counters.steps) + 1);
  setCounter(Particles.counters.particles, params.particleCount);
  setCounter(Particles.counters.emitters, params.emitterCount);
  setCounter(Particles.counters.emitterLanes, params.emitterCount * params.emitterLanes);
  setCounter(Core.counters.activeBodies, params.bodyCount * counter(Core.counters.anyActive));
  setCounter(Core.counters.activePairs, counter(Pairs.counters.pairs) * counter(Core.counters.anyActive));
  setCounter(Core.counters.anyActive, 0);
  setCounter(Core.counters.wakeEdited, counter(Core.counters.editedInactive));
  setCounter(Core.counters.editedInactive, 0);
  setCounter(Core.counters.placeInactive, std.max(counter(Core.counters.placeInactive), 1) - 1);
  setCounter(Islands.counters.sleepCheck, d.u32(counter(Core.counters.steps) % params.sleepCheckPeriod === 0));
  setCounter(Core.counters.fillInactiveGrid, 0);
  if (which === 0 && counter(Islands.counters.sleepCheck) !== 0) deactivateIdleBlocks();
  deactivateIdlePairBlocks(counter(Pairs.counters.pairs), counter(Islands.counters.sleepCheck) !== 0);
  // As each body gives its own up, in `resetVertices`.
  const dropped = counter(Islands.counters.sleepCheck) * SUBSTEPS;
  const substeps = std.max(counter(Core.counters.contactSubsteps), dropped) - dropped;
  setCounter(Core.counters.contactSubsteps, substeps);
  setCounter(Core.counters.extraSubsteps, substeps);
  fitFloorLevel();
  resetGrid(GridFill.fatBounds);
  for (const at of tgpu.unroll(std.range(RESETS.length))) setCounter(RESETS[at].first, RESETS[at].reset!);
});

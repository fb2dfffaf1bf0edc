import { d, std } from 'typegpu';
import { reviewMarks } from './bodies/marks.ts';
import { resetGrid } from './broadphase/grid.ts';
import { buffers } from './buffers.ts';
import { Counter, CROWDING_SAMPLE, Filling, LEVELS } from './constants.ts';
import { counter, setCounter } from './counters.ts';
import { kernel } from './kernel.ts';

/** Among sparse bodies, fine cells only add levels and rows to search. So cells grow until bodies begin to share them. */
function fitFloorLevel(): void {
  'use gpu';
  const bodies = buffers.$.params.bodyCount;
  const crowding = (d.f32(counter(Counter.crowding)) * CROWDING_SAMPLE) / d.f32(bodies + 1);
  let level = counter(Counter.floorLevel);
  // A body must have the level that the still grid has it on.
  if (counter(Counter.settled) !== 0 || crowding > 8 || 4 * bodies > 5 * counter(Counter.bodies)) level = 0;
  else if (crowding > 3) level = std.max(level, 1) - 1;
  else if (crowding < 0.5 && counter(Counter.regrid) !== 0)
    level = std.min(std.max(level, std.countTrailingZeros(counter(Counter.levelsUsed)) % LEVELS) + 1, LEVELS - 2);
  setCounter(Counter.floorLevel, level);
  setCounter(Counter.crowding, 0);
}

/** Runs once, before anything else in a pass. */
export const resetCounters = kernel((_index, which) => {
  'use gpu';
  const params = buffers.$.params;
  setCounter(Counter.pass, which);
  if (which === 0) setCounter(Counter.steps, counter(Counter.steps) + 1);
  setCounter(Counter.particles, params.particleCount);
  setCounter(Counter.emitters, params.emitterCount);
  setCounter(Counter.emitterLanes, params.emitterCount * params.emitterLanes);
  setCounter(Counter.stirredBodies, params.bodyCount * counter(Counter.stirring));
  setCounter(Counter.stirredPairs, counter(Counter.pairs) * counter(Counter.stirring));
  setCounter(Counter.stirring, 0);
  setCounter(Counter.rousing, counter(Counter.roused));
  setCounter(Counter.roused, 0);
  setCounter(Counter.waking, 0);
  setCounter(Counter.calm, 0);
  setCounter(Counter.drowsy, d.u32(counter(Counter.steps) % params.restPeriod === 0));
  setCounter(Counter.sensorPairs, 0);
  setCounter(Counter.settling, 0);
  if (which === 0 && counter(Counter.drowsy) !== 0) reviewMarks();
  fitFloorLevel();
  resetGrid(Filling.volumes);
  setCounter(Counter.looming, 0);
  setCounter(Counter.regrid, 0);
  setCounter(Counter.uncoloured, 0);
  setCounter(Counter.colourRounds, 0);
  setCounter(Counter.colours, 0);
  setCounter(Counter.overflow, 0);
  setCounter(Counter.impactRounds, 1);
  setCounter(Counter.bracingRounds, 1);
  setCounter(Counter.swerves, 0);
  setCounter(Counter.seedingRounds, 0);
});

/** The heightfield that is being edited. */
import { d, std } from 'typegpu';
import { activateBlock } from '../../core/bodies/active-blocks.ts';
import { isSensor } from '../../core/bodies/filter.ts';
import { isPresent, kindOf } from '../../core/bodies/flags.ts';
import { poseOf } from '../../core/bodies/frames.ts';
import { between } from '../../core/bodies/locations.ts';
import { isSolidAt } from '../../core/bodies/one-way.ts';
import { Flag } from '../../core/constants.ts';
import { maxCounter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate, unrotate } from '../../core/math/quaternion.ts';
import type { Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { Kind } from '../../shapes/registry.ts';
import { Geometry } from '../../shapes/storage/state.ts';
import { Terrain } from './state.ts';

export function inField(point: Location): d.v3f {
  'use gpu';
  const pose = poseOf(Terrain.$.heightEdit[0].slot);
  return unrotate(pose.rotation, between(pose, point));
}

/** The field's y axis, in the world. */
export function fieldUp(): d.v3f {
  'use gpu';
  return rotate(poseOf(Terrain.$.heightEdit[0].slot).rotation, d.vec3f(0, 1, 0));
}

/** Whether some of a rectangle of x and z is over the cells that change. */
export function isOverEdit(low: d.v2f, high: d.v2f): boolean {
  'use gpu';
  return std.all(std.and(std.le(low, Terrain.$.heightEdit[0].high), std.le(Terrain.$.heightEdit[0].low, high)));
}

/** Whether the field stops what is above it (1) or below it (-1). */
export function isSolidFrom(side: number): boolean {
  'use gpu';
  const edit = Terrain.$.heightEdit[0];
  return (
    isPresent(Core.$.bodies[edit.slot].flags) && !isSensor(edit.slot) && isSolidAt(edit.oneWay, d.vec3f(0, side, 0))
  );
}

/** One row of `geometry`, of which `readSlots` has the number and then the four words. No two have the same number. */
export const writeRows = kernel((index) => {
  'use gpu';
  const at = 5 * index;
  Geometry.$.geometry[Core.$.readSlots[at]] = d.vec4u(
    Core.$.readSlots[at + 1],
    Core.$.readSlots[at + 2],
    Core.$.readSlots[at + 3],
    Core.$.readSlots[at + 4],
  );
});

/**
 * Runs once, last. It gives the body its new rows and bounds without waking it, which would wake all that lies on it.
 * Its bounds only grow, as the pairs of sleeping bodies are not dropped.
 */
export const finishEdit = kernel(() => {
  'use gpu';
  const edit = Terrain.$.heightEdit[0];
  const body = Core.$.bodies[edit.slot];
  setCounter(Terrain.counters.shoveRounds, 0);
  if (kindOf(body.flags) !== Kind.mesh) return;
  body.data = edit.data;
  if (edit.halfHeight <= body.size.y) return;
  body.size.y = edit.halfHeight;
  body.radius = edit.radius;
  body.flags |= Flag.grown;
  activateBlock(edit.slot);
  maxCounter(Core.counters.anyActive, 1);
});

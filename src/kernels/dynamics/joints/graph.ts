/** Joints as edges of the constraint graph: collision filtering, waking and islands. */
import { d, std } from 'typegpu';
import { COMPOUND, INACTIVE, JOINT_FILTERED, SENSOR } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { counter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { IslandFlag, link } from '../islands/islands.ts';
import { wakeEither } from '../islands/wake.ts';
import { LinkTag, Plan } from './constants.ts';
import { isJointActive } from './prepare.ts';
import { Joints } from './state.ts';

/** One invocation, at the start of a pass: sets the joint kernels' ranges, and whether pairs must be filtered again. */
export const startJoints = kernel(() => {
  'use gpu';
  const isActive = d.u32(counter(Core.counters.activeBodies) > 0);
  for (let word = d.u32(0); word <= Plan.linkCount; word++)
    setCounter(Joints.counters.batchStarts + word, Joints.$.jointPlan[word] * isActive);
  setCounter(
    Joints.counters.refilterPairs,
    counter(Joints.counters.jointBroke) | d.u32(counter(Joints.counters.planSeen) !== Core.$.params.planVersion),
  );
  setCounter(Joints.counters.jointBroke, 0);
  setCounter(Joints.counters.planSeen, Core.$.params.planVersion);
});

export function jointAt(at: number): number {
  'use gpu';
  return Joints.$.jointPlan[Plan.links + at] & LinkTag.joint;
}

/** The plan's index lists the joints whose bodies do not collide, by their lower slot and then their higher. */
function endsAt(at: number): d.v2u {
  'use gpu';
  const spec = Joints.$.jointSpecs[Joints.$.jointPlan[Joints.$.jointPlan[Plan.indexAt] + at]];
  return d.vec2u(std.min(spec.a, spec.b), std.max(spec.a, spec.b));
}

function areJoined(ends: d.v2u): boolean {
  'use gpu';
  const count = Joints.$.jointPlan[Plan.indexCount];
  let at = d.u32(0);
  for (let end = d.u32(count); at < end;) {
    const middle = (at + end) >>> 1;
    const found = endsAt(middle);
    if (std.select(found.x < ends.x, found.y < ends.y, found.x === ends.x)) at = middle + 1;
    else end = middle;
  }
  for (; at < count && std.allEq(endsAt(at), ends); at++) {
    if (Joints.$.joints[Joints.$.jointPlan[Joints.$.jointPlan[Plan.indexAt] + at]].broken === 0) return true;
  }
  return false;
}

/** One pair, if it is new or the joints have changed: sets its own flag for whether a joint disables its collision. */
export const filterJointedPairs = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (counter(Joints.counters.refilterPairs) === 0 && (Pairs.$.keys[index] === INACTIVE || pair.gap > -FAR / 2)) return;
  if (pair.a === NONE || pair.triangle !== NONE || hasFlag(pair.state, SENSOR | COMPOUND)) return;
  const areJointed = hasFlag(Core.$.bodies[pair.ownerA].flags & Core.$.bodies[pair.ownerB].flags, Flag.jointed);
  const isFiltered =
    areJointed && areJoined(d.vec2u(std.min(pair.ownerA, pair.ownerB), std.max(pair.ownerA, pair.ownerB)));
  if (isFiltered === hasFlag(pair.state, JOINT_FILTERED)) return;
  pair.state = d.u32(isFiltered) * JOINT_FILTERED;
  pair.gap = -FAR / 4;
});

/** One link: if one of its bodies is awake, wakes the other. */
export const wakeJointed = kernel((at) => {
  'use gpu';
  const spec = Joints.$.jointSpecs[jointAt(at)];
  if (spec.a !== NONE && Joints.$.joints[jointAt(at)].broken === 0) wakeEither(spec.a, spec.b);
});

/** One link: merges its bodies' islands, by the lock-free union. */
export const linkJoints = kernel((at) => {
  'use gpu';
  const spec = Joints.$.jointSpecs[jointAt(at)];
  const bits = IslandFlag.held + d.u32(spec.drive.speed !== 0 && spec.drive.maxForce > 0) * IslandFlag.driven;
  if (isJointActive(jointAt(at))) link(std.select(spec.a, spec.b, spec.a === NONE), spec.b, bits);
});

/** Joints as edges of the constraint graph: collision filtering, waking and islands. */
import { d, std } from 'typegpu';
import { COMPOUND, INACTIVE, JOINT_FILTERED, SENSOR } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { counter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { isMobile, raiseSubsteps, shareSubsteps } from '../clusters/substeps.ts';
import { IslandFlag, link } from '../islands/islands.ts';
import { findLimbs } from '../islands/rattling.ts';
import { wakeEither } from '../islands/wake.ts';
import { JointKind, Mode, PairHash } from './constants.ts';
import { formOf, isWeld } from './forms.ts';
import { isJointActive } from './prepare.ts';
import { JointedBody } from './schemas.ts';
import { Joints } from './state.ts';

/** One invocation, at the start of a pass: sets the joint kernels' range, and whether pairs must be filtered again. */
export const startJoints = kernel(() => {
  'use gpu';
  setCounter(Joints.counters.activeJoints, Core.$.params.jointCount * d.u32(counter(Core.counters.activeBodies) > 0));
  setCounter(
    Joints.counters.refilterPairs,
    counter(Joints.counters.jointBroke) | d.u32(counter(Joints.counters.planSeen) !== Core.$.params.planVersion),
  );
  setCounter(Joints.counters.jointBroke, 0);
  setCounter(Joints.counters.planSeen, Core.$.params.planVersion);
  Joints.$.jointedBodies[0] = JointedBody();
  Joints.$.jointedBodies[0].turned.w = 1;
  Joints.$.jointedBodies[0].inertiaScale = 1;
});

function areJoined(low: number, high: number): boolean {
  'use gpu';
  const hash = ((low * d.u32(PairHash.low)) ^ (high * d.u32(PairHash.high))) >>> PairHash.shift;
  let index = Joints.$.jointSpecs[hash & Core.$.params.jointBucketMask].bucket;
  for (; index !== NONE; index = Joints.$.jointSpecs[index].nextInBucket) {
    const spec = Joints.$.jointSpecs[index];
    const isSame = std.min(spec.a, spec.b) === low && std.max(spec.a, spec.b) === high;
    if (isSame && Joints.$.joints[index].broken === 0) return true;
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
  const isFiltered = areJointed && areJoined(std.min(pair.ownerA, pair.ownerB), std.max(pair.ownerA, pair.ownerB));
  if (isFiltered === hasFlag(pair.state, JOINT_FILTERED)) return;
  pair.state = d.u32(isFiltered) * JOINT_FILTERED;
  pair.gap = -FAR / 4;
});

/** The body that stands for one of a gear's joints: its second, unless only its first is dynamic. */
function movedBy(index: number): number {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  return std.select(spec.a, spec.b, spec.a === NONE || hasFlag(Core.$.bodies[spec.b].flags, Flag.dynamic));
}

/** The two bodies that a joint links. With the world, both are the same. */
function bodiesOf(index: number): d.v2u {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  if (spec.kind === JointKind.gear) return d.vec2u(movedBy(spec.a), movedBy(spec.b));
  return d.vec2u(std.select(spec.a, spec.b, spec.a === NONE), spec.b);
}

/** One joint: if one of its bodies is awake, wakes the other. */
export const wakeJointed = kernel((index) => {
  'use gpu';
  if (Joints.$.jointSpecs[index].kind === JointKind.none || Joints.$.joints[index].broken !== 0) return;
  const bodies = bodiesOf(index);
  if (bodies.x !== bodies.y) wakeEither(bodies.x, bodies.y);
});

/** One joint: gives its bodies the same substeps, and at least those that it asks for, by atomics. */
export const joinByJoints = kernel((index) => {
  'use gpu';
  if (!isJointActive(index)) return;
  const bodies = bodiesOf(index);
  shareSubsteps(bodies.x, bodies.y);
  raiseSubsteps(std.select(bodies.y, bodies.x, isMobile(bodies.x)), Joints.$.joints[index].extraSubsteps);
});

/** One joint: merges its bodies' islands, by the lock-free union, and finds limbs. */
export const linkJoints = kernel((slot) => {
  'use gpu';
  const index = Joints.$.joints[slot].link;
  if (index === NONE || Joints.$.joints[slot].broken !== 0) return;
  const joint = Joints.$.links[index];
  const bodies = bodiesOf(slot);
  if (hasFlag(joint.modes, Mode.rocks)) findLimbs(bodies.x, bodies.y);
  const bits =
    d.u32(joint.kind !== JointKind.gear) * IslandFlag.held +
    joint.isRunning * IslandFlag.driven +
    d.u32(hasFlag(joint.modes, Mode.brakes) || joint.friction > 0) * IslandFlag.braked +
    std.select(d.u32(IslandFlag.loose), d.u32(IslandFlag.welded), isWeld(formOf(index)));
  link(bodies.x, bodies.y, bits);
});

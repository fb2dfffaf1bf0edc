/**
 * Contact caching, like Jolt's body pair cache. `drift` bounds how far A's surface has moved in B's frame since the
 * narrow phase last ran. A pair is skipped if gap - drift exceeds the speculative distance, or if drift plus this
 * step's motion is under the reuse limit.
 */
import { d, std } from 'typegpu';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { smallTurn } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';
import { isHull, isRounded, swingRadius } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import {
  BUCKETS_PER_ROUTINE,
  COMPOUND,
  CompoundKey,
  CONVEX_FAMILIES,
  HAS_NORMAL,
  INACTIVE,
  JOINT_FILTERED,
  MESH_ROUTINE,
  NEW_AT_REST,
  POINT_COUNT,
  REUSABLE,
  Routine,
  SENSOR,
} from '../pairs/constants.ts';
import { marginOf, relativePose, reuseLimitOf, speculativeDistanceOf, sweepOf } from '../pairs/motion.ts';
import { prefetchPair } from '../pairs/prefetch.ts';
import { stepRoutineFor } from '../pairs/routines.ts';
import { slotOfNewPair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';
import { listSurfacePair } from '../pairs/surfaces.ts';

/** The routine of a pair of shapes that may collide, or `NONE` if it can be skipped. */
function routineOf(index: number): number {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const bodyA = Core.$.bodies[pair.a];
  const pose = relativePose(pair.a, pair.b);
  // A chord is at least 2 / pi of its arc.
  const swing = 1.6 * std.length(smallTurn(pair.turn, pose.turn)) * swingRadius(bodyA.flags, bodyA.radius);
  const drift = std.distance(pose.offset, pair.offset) + swing;
  const hasBarelyMoved = drift + sweepOf(pair.a, pair.b) < reuseLimitOf(pair.a, pair.b, pair.state & POINT_COUNT);
  const isApart = pair.gap - drift > speculativeDistanceOf(pair.a, pair.b);
  if (hasFlag(pair.state, COMPOUND)) return std.select(d.u32(CompoundKey.stale), d.u32(NONE), isApart);
  const isSkipped = isApart || (hasBarelyMoved && (pair.state & REUSABLE) !== 0);
  const routine = std.select(stepRoutineFor(bodyA.flags, Core.$.bodies[pair.b].flags), d.u32(NONE), isSkipped);
  const state = pair.state & std.select(~d.u32(NEW_AT_REST), d.u32(HAS_NORMAL), isApart);
  if (state !== pair.state) pair.state = state;
  listSurfacePair(index, isApart, isSkipped);
  return routine;
}

/** Shapes of a family take much the same branches: rounded ones, boxes, hulls, and the rest. */
function familyOf(slot: number): number {
  'use gpu';
  const kind = kindOf(Core.$.bodies[slot].flags);
  return d.u32(isRounded(kind)) + 2 * d.u32(kind === Kind.box) + 3 * d.u32(isHull(kind));
}

function classify(index: number): void {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  let routine = d.u32(NONE);
  if (pair.a !== NONE) {
    if (!hasFlag(Core.$.bodies[pair.a].flags | Core.$.bodies[pair.b].flags, Flag.awake)) {
      routine = INACTIVE;
    } else if (pair.triangle !== NONE) {
      pair.state &= ~d.u32(NEW_AT_REST);
    } else if (!hasFlag(pair.state, JOINT_FILTERED | SENSOR)) {
      routine = routineOf(index);
    } else if (pair.next !== NONE && hasFlag(pair.state, JOINT_FILTERED)) {
      // A mesh pair may still have manifolds to empty.
      routine = MESH_ROUTINE;
    }
  }
  let batch = d.u32(routine);
  if (routine === Routine.convex) {
    const isFast = sweepOf(pair.a, pair.b) > marginOf(pair.a, pair.b);
    batch += 2 * (CONVEX_FAMILIES * familyOf(pair.a) + familyOf(pair.b)) + d.u32(isFast);
  }
  let within = std.min(pair.state & POINT_COUNT, BUCKETS_PER_ROUTINE - 1);
  if (routine === MESH_ROUTINE) within = familyOf(pair.a);
  const bucket = batch * BUCKETS_PER_ROUTINE + within;
  Pairs.$.keys[index] = std.select(routine, bucket, routine <= Routine.convex);
}

/** One pair, which writes only its own key and state: picks its narrow-phase routine, or none if it can be skipped. */
export const classifyPairs = wideKernel((index) => {
  'use gpu';
  if (Pairs.$.keys[index] !== INACTIVE) classify(index);
}, prefetchPair);

/** The same for one of the child pairs that were added after that. */
export const classifyChildPairs = kernel((at) => {
  'use gpu';
  classify(slotOfNewPair(at));
});

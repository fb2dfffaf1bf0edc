import { d, std } from 'typegpu';
import { isAwake } from '../../core/bodies/filter.ts';
import { hasFlag, marginFor } from '../../core/bodies/flags.ts';
import { ALL_FLAGS, FAR, Flag, Trait } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Motion } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { CREEP_SHARE, SLEEP_GROWTH, SLEEP_MOTION_SHARE } from '../../core/tolerances.ts';
import { unionFindOn } from '../../core/union-find.ts';
import { watchForRattling } from './rattling.ts';
import { Islands } from './state.ts';

/*
 * Island sleeping. Islands are the connected components of the graph of contacts and joints, found at each sleep check
 * by union-find. For each body,
 *
 *   moved = path since the last check / (SLEEP_MOTION_SHARE · margin).
 *
 * An island sleeps when every body has moved < 1 at two checks in a row, and its largest is not growing. An unsupported
 * island must have zero velocity, as any drift would go on for ever. One that friction cannot stop, or that a motor
 * drives, must not creep.
 */

/**
 * ORed over an island. `restless`: a body may not sleep. `drifting`: one has a velocity. `held`: an immovable body
 * supports it. `creeping`: one moved more than `CREEP_SHARE`. `braked`: friction can stop it. `driven`: a motor runs.
 * `welded`: it has a rigid joint. `loose`: it has a joint or a contact that lets it move freely.
 */
export const IslandFlag = {
  restless: 1,
  drifting: 2,
  held: 4,
  creeping: 8,
  braked: 16,
  driven: 32,
  welded: 64,
  loose: 128,
} as const;

function isCandidate(slot: number): boolean {
  'use gpu';
  return (Core.$.bodies[slot].flags & (Flag.dynamic | Flag.awake | Flag.part)) === (Flag.dynamic | Flag.awake);
}

/** Whether a dynamic body was too fast to sleep at the last check. */
export function isMoving(slot: number): boolean {
  'use gpu';
  return isCandidate(slot) && Islands.$.sleepStates[slot].moved >= 1;
}

/**
 * One body: records its motion since the last sleep check, and makes it a singleton set. It writes only its own
 * records.
 */
export const measureMotion = kernel((slot) => {
  'use gpu';
  if (!isCandidate(slot)) return;
  const body = Core.$.bodies[slot];
  const motion = Core.$.motions[slot];
  const state = Islands.$.sleepStates[slot];
  const mustStayAwake = hasFlag(body.flags, Flag.edited) || hasFlag(body.traits, Trait.neverSleeps);
  const isStopped = std.allEq(std.abs(motion.velocity) + std.abs(motion.spin), d.vec3f());
  state.movedBefore = state.moved;
  const allowance = watchForRattling(slot) * SLEEP_MOTION_SHARE * marginFor(body.radius);
  state.moved = std.select(body.path / allowance, FAR, mustStayAwake);
  body.path = 0;
  body.flags &= ~d.u32(Flag.edited);
  const isBelowThreshold = state.moved < 1 && state.movedBefore < 1;
  if (isBelowThreshold) maxCounter(Islands.counters.maySleep, 1);
  std.atomicStore(state.parent, slot);
  std.atomicStore(
    state.islandFlags,
    d.u32(!isBelowThreshold) * IslandFlag.restless +
      d.u32(!isStopped) * IslandFlag.drifting +
      d.u32(state.moved > CREEP_SHARE) * IslandFlag.creeping,
  );
  std.atomicStore(state.maxMoved, 0);
  std.atomicStore(state.maxMovedBefore, 0);
});

function parentOf(slot: number): number {
  'use gpu';
  return std.atomicLoad(Islands.$.sleepStates[slot].parent);
}

function lowerParent(slot: number, parent: number): number {
  'use gpu';
  return std.atomicMin(Islands.$.sleepStates[slot].parent, parent);
}

const { rootOf, unite } = unionFindOn(parentOf, lowerParent);

/**
 * Unites two awake bodies' islands, and adds `IslandFlag` bits. `held` counts only against a body that is not dynamic,
 * and such a body keeps the island awake while it is awake itself.
 */
export function link(a: number, b: number, bits: number): void {
  'use gpu';
  const own = std.select(b, a, isCandidate(a));
  const other = std.select(a, b, isCandidate(a));
  if (!isCandidate(own)) return;
  let islandFlags = d.u32(bits);
  if (other !== own && isCandidate(other)) {
    unite(own, other);
    islandFlags &= ~d.u32(IslandFlag.held);
  } else if (other !== own && isAwake(other)) {
    islandFlags |= IslandFlag.restless;
  }
  std.atomicOr(Islands.$.sleepStates[own].islandFlags, islandFlags);
}

/** One body: merges its flags and motion into its island's root, by atomic OR and maximum, which commute. */
export const reduceIslands = kernel((slot) => {
  'use gpu';
  if (!isCandidate(slot)) return;
  const state = Islands.$.sleepStates[slot];
  const root = rootOf(slot);
  const island = Islands.$.sleepStates[root];
  const islandFlags = std.atomicLoad(state.islandFlags);
  std.atomicMin(state.parent, root);
  if ((islandFlags & ~std.atomicLoad(island.islandFlags)) !== 0) std.atomicOr(island.islandFlags, islandFlags);
  std.atomicMax(island.maxMoved, std.bitcast(d.f32, d.u32)(state.moved));
  std.atomicMax(island.maxMovedBefore, std.bitcast(d.f32, d.u32)(state.movedBefore));
});

/** One body: goes to sleep if its island may. It reads the root's state, and writes only its own body. */
export const sleepIslands = kernel((slot) => {
  'use gpu';
  if (!isCandidate(slot)) return;
  const island = Islands.$.sleepStates[std.atomicLoad(Islands.$.sleepStates[slot].parent)];
  const islandFlags = std.atomicLoad(island.islandFlags);
  const maxMoved = std.bitcast(
    d.vec2u,
    d.vec2f,
  )(d.vec2u(std.atomicLoad(island.maxMoved), std.atomicLoad(island.maxMovedBefore)));
  const drifts = (islandFlags & (IslandFlag.drifting | IslandFlag.held)) === IslandFlag.drifting;
  const isRigid = (islandFlags & (IslandFlag.welded | IslandFlag.loose)) === IslandFlag.welded;
  const stops = (isRigid || hasFlag(islandFlags, IslandFlag.braked)) && !hasFlag(islandFlags, IslandFlag.driven);
  const keepsCreeping = hasFlag(islandFlags, IslandFlag.creeping) && !stops;
  const grows = maxMoved.x > std.max(SLEEP_GROWTH * maxMoved.y, CREEP_SHARE);
  if (hasFlag(islandFlags, IslandFlag.restless) || drifts || keepsCreeping || grows) return;
  Core.$.bodies[slot].flags &= ALL_FLAGS & ~d.u32(Flag.awake | Flag.rattling);
  Core.$.motions[slot] = Motion();
  maxCounter(Islands.counters.anySlept, 1);
});

/** Moves what an edit of a heightfield would bury, with all that lies on it. Velocities are left as they are. */
import { d, std } from 'typegpu';
import { COMPOUND, POINT_COUNT, REUSABLE } from '../../collide/pairs/constants.ts';
import { relativePose } from '../../collide/pairs/motion.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { activate } from '../../core/bodies/activate.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { locationAt, locationOf, moved, setLocation } from '../../core/bodies/locations.ts';
import { freeAxes } from '../../core/bodies/locks.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';
import { POINT_CLEARANCE, SHOVE_COSINE } from '../../core/tolerances.ts';
import { heightAbove, isInHole, triangleUnder } from '../../shapes/storage/heightfields.ts';
import { skinAt } from '../particles/colliders.ts';
import { ParticleTag } from '../particles/constants.ts';
import { Particles } from '../particles/state.ts';
import { EditPhase } from './constants.ts';
import { mayBeShoved } from './depth.ts';
import { fieldUp, inField, isOverEdit, isSolidFrom } from './field.ts';
import { Terrain } from './state.ts';

function distanceOf(slot: number, way: number): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(std.atomicLoad(Terrain.$.shoves[slot].distances[way]));
}

/**
 * One pair, in each round until nothing changes: a body that is shoved shoves the one in its way, by as much less their
 * gap. Distances only grow, by atomic maximum, so they end the same in any order.
 */
export const passShoves = kernel((index, round) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if ((pair.state & POINT_COUNT) === 0) return;
  const a = Core.$.bodies[pair.a];
  const b = Core.$.bodies[pair.b];
  const manifold = Pairs.$.manifolds[index];
  const cosine = std.dot(rotate(b.rotation, manifold.normal), fieldUp());
  // The contact is from the last step, and either body may have been moved away or replaced since.
  const hasLeft = std.distance(relativePose(pair.a, pair.b).offset, pair.offset) > 2 * a.radius + POINT_CLEARANCE;
  if (std.abs(cosine) < SHOVE_COSINE || hasLeft || hasFlag(a.flags | b.flags, Flag.pairsInvalid)) return;
  for (let way = d.u32(0); way < 2; way++) {
    const isFromA = std.select(-cosine, cosine, way === 0) > 0;
    const ahead = std.select(pair.ownerA, pair.ownerB, isFromA);
    const behind = std.select(pair.ownerB, pair.ownerA, isFromA);
    const distance = distanceOf(behind, way) - std.max(manifold.points[0].w, 0) / std.abs(cosine);
    if (distance <= distanceOf(ahead, way) || !mayBeShoved(ahead)) continue;
    std.atomicMax(Terrain.$.shoves[ahead].distances[way], std.bitcast(d.f32, d.u32)(distance));
    maxCounter(Terrain.counters.shoveRounds, round + 2);
  }
});

/** One pair: if it is of the field and a body near the edit, has its own manifolds found again in the next step. */
export const expireManifolds = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (pair.a === NONE || pair.ownerB !== Terrain.$.heightEdit[0].slot) return;
  // The field may have grown toward parts that have no pair with it yet.
  if (hasFlag(pair.state, COMPOUND)) pair.gap = 0;
  if (std.atomicLoad(Terrain.$.shoves[pair.ownerA].isNear) !== 0) pair.state &= ~d.u32(REUSABLE);
});

/** One body: moves and wakes itself. */
export const shoveBodies = kernel((slot) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const distance = distanceOf(slot, d.u32(0)) - distanceOf(slot, d.u32(1));
  if (distance === 0 && std.atomicLoad(Terrain.$.shoves[slot].isNear) === 0) return;
  setLocation(slot, moved(locationOf(slot), fieldUp() * freeAxes(body.traits) * distance));
  activate(slot, body.flags);
});

/** One particle, which writes only itself. It notes its side before the edit, and is put back on that side after it. */
export const shoveParticles = kernel((index, phase) => {
  'use gpu';
  const edit = Terrain.$.heightEdit[0];
  const particle = Particles.$.particles[index];
  if (particle.life <= 0) return;
  const point = inField(locationAt(particle.position));
  if (!isOverEdit(point.xz, point.xz)) return;
  const triangle = triangleUnder(edit.data, point);
  const height = heightAbove(edit.data, triangle, point);
  if (phase === EditPhase.before) {
    if (height < 0) particle.tag |= ParticleTag.wasBelow;
    return;
  }
  const sign = std.select(d.f32(1), d.f32(-1), hasFlag(particle.tag, ParticleTag.wasBelow));
  particle.tag &= ~d.u32(ParticleTag.wasBelow);
  const clearance = skinAt(particle.position, std.length(point) + edit.radius) / triangle.normal.y;
  if (sign * height < clearance / 2 && isSolidFrom(sign) && !isInHole(edit.data, triangle))
    particle.position += fieldUp() * (sign * clearance - height);
});

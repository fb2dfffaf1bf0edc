import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { smallestOfFour, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { MAX_OVERRUN, MIN_DIVISOR, MIN_REBOUND_SPEED, SLOP } from '../../core/tolerances.ts';
import {
  atPoints,
  frictionImpulseOf,
  impulseToStop,
  loadOf,
  normalField,
  normalImpulse,
  slipOf,
} from '../contacts/plane.ts';
import { solvePoints } from '../contacts/points.ts';
import { Contacts } from '../contacts/state.ts';
import {
  PairMotion,
  relative,
  responseTo,
  setVelocities,
  substepLengthAt,
  velocitiesOf,
} from '../contacts/velocities.ts';
import { Bidding, bidOf, clearBids, hasWon, placeBid } from '../graph/bids.ts';
import { Rebound } from './schemas.ts';
import { Impacts } from './state.ts';

/*
 * Restitution, as pairwise impulses in order of time of impact. It uses Newton's impact law, and is nearest to Mirtich
 * and Canny, "Impulse-based Simulation of Rigid Bodies", 1995. A point's gap follows g(t) = g₀ + v t + a t² / 2. At its
 * root, with relative velocity u, inverse effective mass K and normal impulse direction p, the impulse is
 *
 *   P = (1 + e) max(−p·u, 0) / (pᵀ K p) · p,
 *
 * followed by friction within the Coulomb limit. In each round, contacts that are earliest at both bodies bounce.
 *
 * Of a change of velocity at time t, a body gets (1 − t / Δt) now, which takes it straight to where the bounce would.
 * The rest is deferred to the end of the step, in `rebounds`. So the contact solver sees a path with no penetration,
 * and leaves it alone.
 *
 * Contacts that do not bounce are the solver's. But one that a body meets on its way to a bounce blocks it: that is an
 * impact too, at e = 0, or the body would rebound from something that it never reached.
 */

const IMPACT_SWEEPS = 8;
/** Times of impact are quantised to this many parts of a step, to make a bid's priority. */
const TIME_BINS = 1000;

/** Each point's gap over time, `gaps + speeds * t + acceleration * t * t / 2`, after the impacts so far. */
const Trajectory = d.struct({ gaps: d.vec4f, speeds: d.vec4f, acceleration: d.f32, field: d.vec3f });
type Trajectory = d.Infer<typeof Trajectory>;

function deferredVelocities(index: number): PairMotion {
  'use gpu';
  const a = Impacts.$.rebounds[Contacts.$.contacts[index].a];
  const b = Impacts.$.rebounds[Contacts.$.contacts[index].b];
  return PairMotion({
    a: SpatialVector({ linear: a.linear, angular: a.angular }),
    b: SpatialVector({ linear: b.linear, angular: b.angular }),
  });
}

/** The acceleration of B relative to A by gravity and other external forces. */
function relativeGravity(index: number): d.v3f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return (
    (Core.$.substepStates[contact.b].externalDelta.linear - Core.$.substepStates[contact.a].externalDelta.linear) /
    substepLengthAt(index)
  );
}

/** The true relative velocity at a time. Semi-implicit Euler puts a body's path half a substep ahead in velocity. */
function motionAt(index: number, time: number): SpatialVector {
  'use gpu';
  const motion = plusScaled(relative(index, velocitiesOf(index)), relative(index, deferredVelocities(index)), d.f32(1));
  motion.linear += relativeGravity(index) * (time + substepLengthAt(index) / 2);
  return motion;
}

function trajectoryOf(index: number): Trajectory {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const field = normalField(index, motionAt(index, d.f32(0)));
  const lag = normalField(index, relative(index, deferredVelocities(index))) * Core.$.params.timeStep;
  const acceleration = std.dot(relativeGravity(index), contact.normal);
  if (contact.points > 1) {
    const gaps = Contacts.$.patches[index].separations - atPoints(index, lag);
    return Trajectory({ gaps, speeds: atPoints(index, field), acceleration, field });
  }
  return Trajectory({
    gaps: d.vec4f(contact.separation - lag.x, FAR, FAR, FAR),
    speeds: d.vec4f(field.x),
    acceleration,
    field,
  });
}

function gapsAt(trajectory: Trajectory, time: number): d.v4f {
  'use gpu';
  return trajectory.gaps + (trajectory.speeds + d.vec4f((trajectory.acceleration * time) / 2)) * time;
}

/**
 * The contact's next time of impact that is fast enough to bounce, or -1. The restitution threshold is the rebound that
 * gravity or the contact's own load would undo within a step, so bouncy bodies come to rest, while slow unloaded ones
 * still bounce. In y is the next time at which it blocks a body, or -1.
 */
function nextImpacts(index: number): d.v2f {
  'use gpu';
  const params = Core.$.params;
  const contact = Contacts.$.contacts[index];
  const trajectory = trajectoryOf(index);
  const now = std.max(Impacts.$.rebounds[contact.a].time, Impacts.$.rebounds[contact.b].time);
  const gaps = std.clamp(gapsAt(trajectory, now), d.vec4f(), d.vec4f(FAR / 1e6));
  const speeds = trajectory.speeds + d.vec4f(trajectory.acceleration * now);
  const impactSpeeds = std.sqrt(std.max(speeds * speeds - gaps * (2 * trajectory.acceleration), d.vec4f()));
  const times = d.vec4f(now) + (gaps * 2) / std.max(impactSpeeds - speeds, d.vec4f(MIN_DIVISOR));

  const loadAcceleration = std.max(
    std.abs(trajectory.acceleration),
    contact.impulse / (contact.mass * substepLengthAt(index)),
  );
  // With the path's lead, so that no force alone makes an impact. The solver holds what is pressed.
  const lead = std.abs(trajectory.acceleration) * params.substep;
  const threshold =
    (MIN_REBOUND_SPEED + loadAcceleration * params.timeStep + lead) / std.max(contact.restitution, MIN_DIVISOR);
  const closes = std.lt(gapsAt(trajectory, params.timeStep), d.vec4f());
  const arrivals = trajectory.speeds + times * trajectory.acceleration;
  const overruns =
    std.max(d.vec4f(contact.blocksUntil) - times, d.vec4f()) *
    (d.vec4f(std.min(trajectory.acceleration, 0) * (params.timeStep + params.substep)) - arrivals);
  const earliest = d.vec2f(
    smallestOfFour(std.select(d.vec4f(FAR), times, std.and(closes, std.lt(arrivals, d.vec4f(-threshold))))),
    smallestOfFour(std.select(d.vec4f(FAR), times, std.and(closes, std.gt(overruns, d.vec4f(MAX_OVERRUN))))),
  );
  return std.select(d.vec2f(-1), earliest, std.le(earliest, d.vec2f(params.timeStep)));
}

/**
 * Overlapping points that separate at the end of the step may still approach along the straight path there. The solver
 * would stop that and so add energy, unless their separations are raised to allow it.
 */
function allowSeparation(index: number): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const path = normalField(index, relative(index, velocitiesOf(index))) * -Core.$.params.timeStep;
  const trajectory = trajectoryOf(index);
  const isSeparating = std.gt(trajectory.speeds + d.vec4f(trajectory.acceleration * Core.$.params.timeStep), d.vec4f());
  if (contact.points > 1) {
    const patch = Contacts.$.patches[index];
    const closing = atPoints(index, path);
    patch.separations = std.select(
      patch.separations,
      std.max(patch.separations, closing),
      std.and(isSeparating, std.gt(closing, d.vec4f())),
    );
  } else if (isSeparating.x && path.x > 0) {
    contact.separation = std.max(contact.separation, path.x);
  }
}

function impactBid(index: number, round: number): number {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const bin = d.u32((contact.impactTime / Core.$.params.timeStep) * TIME_BINS);
  return bidOf(contact.pairHash, TIME_BINS + 1 - bin, round);
}

/** One body: clears its own record. */
export const resetRebounds = wideKernel((slot) => {
  'use gpu';
  Impacts.$.rebounds[slot] = Rebound();
  std.atomicStore(Impacts.$.bounceTimes[slot], 0);
});

/** One contact: finds its own first bounce, and tells its bodies of it by an atomic maximum. */
export const findBounces = wideKernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (contact.restitution === 0) return;
  contact.impactTime = nextImpacts(index).x;
  if (contact.impactTime < 0) return;
  const bits = std.bitcast(d.f32, d.u32)(contact.impactTime);
  if (contact.inverseMassA > 0) std.atomicMax(Impacts.$.bounceTimes[contact.a], bits);
  if (contact.inverseMassB > 0) std.atomicMax(Impacts.$.bounceTimes[contact.b], bits);
  maxCounter(Impacts.counters.impactPhases, 1);
});

function bounceTimeOf(slot: number): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(std.atomicLoad(Impacts.$.bounceTimes[slot]));
}

/**
 * One contact, in one round: updates its own time of impact, and bids atomically for its bodies if it has one. It
 * clears the last round's bid word, which nothing else uses in this round.
 */
function findImpact(index: number, round: number): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (round === 0 || contact.blocksUntil > 0)
    contact.blocksUntil = std.max(bounceTimeOf(contact.a), bounceTimeOf(contact.b));
  if (contact.restitution + contact.blocksUntil === 0) return;

  if (contact.impactTime >= 0) {
    clearBids(contact.a, Bidding.impacts, round + 1);
    clearBids(contact.b, Bidding.impacts, round + 1);
  }
  let isStale = contact.impactTime < 0 && contact.blocksUntil > 0;
  if (round > 0)
    isStale = Impacts.$.rebounds[contact.a].round === round || Impacts.$.rebounds[contact.b].round === round;
  if (isStale) {
    const times = nextImpacts(index);
    const bounces = times.x >= 0 && contact.restitution > 0;
    contact.impactTime = std.select(times.y, times.x, bounces);
    contact.isBlocking = d.u32(!bounces);
    if (round > 0 && contact.impactTime < 0 && contact.restitution > 0) allowSeparation(index);
  }
  if (contact.impactTime < 0) return;
  if (contact.inverseMassA > 0) placeBid(contact.a, Bidding.impacts, round, impactBid(index, round));
  if (contact.inverseMassB > 0) placeBid(contact.b, Bidding.impacts, round, impactBid(index, round));
  maxCounter(Impacts.counters.impactPhases, 2 * round + 3);
}

/** The multiple of an impulse that stops the motion along it. Twice that reverses it, and keeps the energy exactly. */
function stoppingScale(index: number, impulse: SpatialVector, motion: SpatialVector): number {
  'use gpu';
  return (
    std.max(-power(impulse, motion), 0) / std.max(power(impulse, relative(index, responseTo(index, impulse))), TINY)
  );
}

/**
 * How the impulse is distributed over the points that touch at impact. They act together, so a flat cube bounces flat.
 */
function impactLoad(index: number): d.v3f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (contact.points === 1) return d.vec3f(contact.mass, 0, 0);
  const trajectory = trajectoryOf(index);
  const touches = std.le(gapsAt(trajectory, contact.impactTime), d.vec4f(SLOP));
  const field = trajectory.field + d.vec3f(trajectory.acceleration * contact.impactTime, 0, 0);
  const targets = std.select(d.vec4f(-FAR / 1e6), d.vec4f(), touches);
  return loadOf(index, solvePoints(index, targets - atPoints(index, field), d.vec4f(), d.vec4f(), IMPACT_SWEEPS));
}

/** The bounce, then the friction that it allows. Neither can add energy. */
function bounce(index: number): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  // Mutual gravity cancels that half-substep lead for bodies in free flight.
  const before = motionAt(index, contact.impactTime - (d.f32(Core.$.params.attracts) * substepLengthAt(index)) / 2);
  const load = impactLoad(index);
  const direction = normalImpulse(index, load);
  const strength =
    (1 + contact.restitution * d.f32(contact.isBlocking === 0)) * stoppingScale(index, direction, before);
  const after = plusScaled(before, relative(index, responseTo(index, direction)), strength);
  const frictionImpulse = impulseToStop(index, slipOf(index, after));
  const frictionDirection = frictionImpulseOf(index, d.vec3f(frictionImpulse, 0));
  const allowed =
    (contact.friction * strength * (load.x / contact.mass)) / std.max(std.length(frictionImpulse / contact.mass), TINY);
  const impulse = plusScaled(
    plusScaled(SpatialVector(), direction, strength),
    frictionDirection,
    std.min(stoppingScale(index, frictionDirection, after), allowed),
  );
  contact.impactImpulse += strength * load.x;
  return responseTo(index, impulse);
}

function deferVelocity(slot: number, change: SpatialVector, time: number, round: number): void {
  'use gpu';
  const old = Impacts.$.rebounds[slot];
  const share = time / Core.$.params.timeStep;
  Impacts.$.rebounds[slot] = Rebound({
    linear: old.linear + change.linear * share,
    angular: old.angular + change.angular * share,
    time,
    round: round + 1,
  });
}

function hasWonBody(slot: number, inverseMass: number, bid: number, round: number): boolean {
  'use gpu';
  return inverseMass === 0 || hasWon(slot, Bidding.impacts, round, bid);
}

/** One contact, in one round. It bounces only if it won both of its bodies, so no other invocation touches them. */
function applyImpact(index: number, round: number): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const time = contact.impactTime;
  if (time < 0) return;
  const bid = impactBid(index, round);
  if (
    !hasWonBody(contact.a, contact.inverseMassA, bid, round) ||
    !hasWonBody(contact.b, contact.inverseMassB, bid, round)
  )
    return;
  const change = bounce(index);
  const old = velocitiesOf(index);
  const share = 1 - time / Core.$.params.timeStep;
  setVelocities(index, PairMotion({ a: plusScaled(old.a, change.a, share), b: plusScaled(old.b, change.b, share) }));
  if (contact.inverseMassA > 0) deferVelocity(contact.a, change.a, time, round);
  if (contact.inverseMassB > 0) deferVelocity(contact.b, change.b, time, round);
  if (contact.isBlocking === 0) return;
  // A body that has been blocked may still be heading for its bounce, at any later time.
  const end = std.bitcast(d.f32, d.u32)(Core.$.params.timeStep);
  if (bounceTimeOf(contact.a) > time) std.atomicStore(Impacts.$.bounceTimes[contact.a], end);
  if (bounceTimeOf(contact.b) > time) std.atomicStore(Impacts.$.bounceTimes[contact.b], end);
}

/** One contact. Each round has two phases, which are kept apart as two kernels would be. */
export const resolveImpacts = kernel((index, phase) => {
  'use gpu';
  if ((phase & 1) === 0) findImpact(index, phase >>> 1);
  else applyImpact(index, phase >>> 1);
});

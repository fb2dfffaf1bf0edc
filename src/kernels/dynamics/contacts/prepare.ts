import { tgpu, d, std } from 'typegpu';
import { COLOURS, POINT_COUNT } from '../../collide/pairs/constants.ts';
import { relativePose } from '../../collide/pairs/motion.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag, marginFor } from '../../core/bodies/flags.ts';
import { inverseInertiaOf } from '../../core/bodies/impulses.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { FAR, Flag, Trait } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { wideKernel } from '../../core/kernel.ts';
import { axesOf, smallTurn } from '../../core/math/quaternion.ts';
import { transform } from '../../core/math/symmetric.ts';
import { perpendicular, smallestOfFour, TINY, total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  DEEP_OVERLAP,
  JAM_SHARE,
  JAM_SPEED,
  MIN_TWIST_FRICTION,
  MIN_TWIST_RESPONSE,
  TWIST_OVERSHOOT,
  PROXIMITY_SHARE,
  RATTLE_RESISTANCE,
  REUSE_SHARE,
} from '../../core/tolerances.ts';
import { hashOfPair } from '../graph/bids.ts';
import { splitOf } from '../graph/split.ts';
import { combine } from './combine.ts';
import { prefetchContact } from './prefetch.ts';
import { Contact, Patch } from './schemas.ts';
import { Contacts } from './state.ts';
import { CROWDED, HAS_SURFACE, linearResponses } from './velocities.ts';
import { warmImpulsesOf } from './warm-start.ts';

/*
 * Builds contact constraints from manifolds. For directions p and q at the centre, with lever arm r, the inverse
 * effective mass J M⁻¹ Jᵀ is
 *
 *   K(p, q) = Σ over A and B of  p·M⁻¹ q + (r × p)·I⁻¹ (r × q).
 *
 * The normal mass is 1 / K(n, n), and the friction mass is the inverse of the tangents' 2 by 2 block.
 */

/** The angular part of J M⁻¹ Jᵀ between two rows, given each row's angular Jacobian for A and for B. */
function angularResponse(contact: Contact, firstA: d.v3f, firstB: d.v3f, secondA: d.v3f, secondB: d.v3f): number {
  'use gpu';
  return (
    std.dot(firstA, transform(contact.diagonalA, contact.offDiagonalA, secondA)) +
    std.dot(firstB, transform(contact.diagonalB, contact.offDiagonalB, secondB))
  );
}

/** The velocity along `first` that a unit impulse along `second` gives, both at the centre. */
function response(contact: Contact, first: d.v3f, second: d.v3f): number {
  'use gpu';
  const firstA = std.cross(contact.armA, first);
  const firstB = std.cross(contact.armB, first);
  const responses = linearResponses(contact, second);
  const moving = std.dot(first, responses.a + responses.b);
  return (
    moving + angularResponse(contact, firstA, firstB, std.cross(contact.armA, second), std.cross(contact.armB, second))
  );
}

/** The slip and the twist at a radius, for a row with these angular Jacobians for A and for B. */
function slipUnder(contact: Contact, rowA: d.v3f, rowB: d.v3f, radius: number): d.v3f {
  'use gpu';
  const turnA = transform(contact.diagonalA, contact.offDiagonalA, rowA);
  const turnB = transform(contact.diagonalB, contact.offDiagonalB, rowB);
  const slip = std.cross(turnA, contact.armA) + std.cross(turnB, contact.armB);
  return d.vec3f(
    std.dot(slip, contact.tangent),
    std.dot(slip, std.cross(contact.normal, contact.tangent)),
    std.dot(turnA + turnB, contact.normal) * radius,
  );
}

/** The points' separations now. A reused manifold is corrected for the little that its bodies have moved. */
export function separationsOf(index: number): d.v4f {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const manifold = Pairs.$.manifolds[index];
  const pose = relativePose(pair.a, pair.b);
  const closed = std.dot(pose.offset - pair.offset, manifold.normal);
  const tilt = std.cross(manifold.normal, smallTurn(pair.turn, pose.turn));
  const separations = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) {
    separations[k] = manifold.points[k].w - closed - std.dot(tilt, manifold.points[k].xyz);
  }
  return separations;
}

/**
 * Each point's weight in the centre of friction: mostly its last impulse, and partly how near it is to touching.
 * Friction shifts the impulses in turn, so weighting by them alone would make a jammed box jitter.
 */
function pointWeightsOf(impulses: d.v4f, separations: d.v4f, radius: number): d.v4f {
  'use gpu';
  const band = REUSE_SHARE * marginFor(radius);
  const proximity = std.max(d.vec4f(band) - (separations - d.vec4f(smallestOfFour(separations))), d.vec4f());
  const weights =
    proximity * (PROXIMITY_SHARE / total(proximity)) +
    impulses * ((1 - PROXIMITY_SHARE) / std.max(total(impulses), TINY));
  return weights * (1 / total(weights));
}

/** Returns the mean radius at which friction resists a twist, which is at least `least`. `points` are from the contact's centre. */
function preparePatch(
  at: number,
  contact: Contact,
  points: d.v3f[],
  separations: d.v4f,
  shares: d.v4f,
  least: number,
): number {
  'use gpu';
  const bitangent = std.cross(contact.normal, contact.tangent);
  const u = d.vec4f();
  const v = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) {
    const isUsed = separations[k] < FAR / 2;
    u[k] = std.select(0, std.dot(points[k], contact.tangent), isUsed);
    v[k] = std.select(0, std.dot(points[k], bitangent), isUsed);
  }
  const leverA = std.cross(contact.armA, contact.normal);
  const leverB = std.cross(contact.armB, contact.normal);
  const aboutU = std.neg(bitangent);
  const aboutV = contact.tangent;
  const diagonal = d.vec3f(
    1 / contact.mass,
    angularResponse(contact, aboutU, aboutU, aboutU, aboutU),
    angularResponse(contact, aboutV, aboutV, aboutV, aboutV),
  );
  const offDiagonal = d.vec3f(
    angularResponse(contact, aboutU, aboutU, aboutV, aboutV),
    angularResponse(contact, leverA, leverB, aboutV, aboutV),
    angularResponse(contact, leverA, leverB, aboutU, aboutU),
  );
  const couplings = d.arrayOf(d.vec4f, 4)();
  const masses = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) {
    const field = transform(diagonal, offDiagonal, d.vec3f(1, u[k], v[k]));
    couplings[k] = d.vec4f(field.x) + u * field.y + v * field.z;
    masses[k] = 1 / couplings[k][k];
  }
  const radius = std.max(std.dot(shares, std.sqrt(u * u + v * v)), least);
  Contacts.$.patches[at] = Patch({
    u,
    v,
    masses,
    separations,
    impulses: warmImpulsesOf(Pairs.$.order[at]),
    firstCouplings: couplings[0].yzw,
    laterCouplings: d.vec3f(couplings[1].zw, couplings[2].w),
    couplingU: slipUnder(contact, aboutU, aboutU, radius),
    couplingV: slipUnder(contact, aboutV, aboutV, radius),
    partA: 0,
    surfaceSlip: d.vec2f(),
  });
  return radius;
}

/**
 * Sliding and twisting are solved at once, and off the centre of mass both stop the same turn. With correlation ρ they
 * overshoot by 1 + ρ, and a warm-started row that overshoots by a third oscillates. Scaling the twist's mass by
 * (1 + ε) / (1 + ρ² / ε) keeps the overshoot to 1 + ε.
 */
function twistRelaxation(contact: Contact): number {
  'use gpu';
  const slip = slipUnder(contact, contact.normal, contact.normal, d.f32(0)).xy * contact.twistRadius;
  const stopping = contact.frictionMass.xy * slip + slip.yx * contact.frictionMass.z;
  const correlation = std.dot(stopping, slip * contact.twistMass);
  return std.min((1 + TWIST_OVERSHOOT) / (1 + correlation / TWIST_OVERSHOOT), 1);
}

/** One contact, in solving order: writes its own record. */
export const prepareContacts = wideKernel((at) => {
  'use gpu';
  const index = Pairs.$.order[at];
  const pair = Pairs.$.pairs[index];
  const manifold = Pairs.$.manifolds[index];
  const partA = Core.$.bodies[pair.a];
  const partB = Core.$.bodies[pair.b];
  const bodyA = Core.$.bodies[pair.ownerA];
  const bodyB = Core.$.bodies[pair.ownerB];
  const axes = axesOf(partB.rotation);
  const separations = separationsOf(index);
  const shares = pointWeightsOf(manifold.impulses, separations, partA.radius);
  let centre = d.vec3f();
  for (const k of tgpu.unroll(std.range(4))) centre += manifold.points[k].xyz * shares[k];

  const normal = axes * manifold.normal;
  const tangent = perpendicular(normal);
  const bitangent = std.cross(normal, tangent);
  const frictionImpulse = axes * manifold.frictionImpulse;
  let splitA = d.f32(1);
  let splitB = d.f32(1);
  if (pair.colour >= COLOURS) {
    splitA = splitOf(pair.ownerA, pair.ownerB);
    splitB = splitOf(pair.ownerB, pair.ownerA);
  }
  const inertiaA = inverseInertiaOf(pair.ownerA, splitA);
  const inertiaB = inverseInertiaOf(pair.ownerB, splitB);
  const radii = d.vec2f(
    bodyA.radius * d.f32(hasFlag(bodyA.flags, Flag.rattling)),
    bodyB.radius * d.f32(hasFlag(bodyB.flags, Flag.rattling)),
  );
  const rattling = d.vec2f(RATTLE_RESISTANCE * std.max(radii.x, radii.y));
  const resistance = std.max(std.max(partA.resistance, partB.resistance), rattling);
  const mixed = combine(pair.a, pair.b, d.vec2f(partA.friction, partB.friction));
  const isWall = hasFlag(bodyA.flags | bodyB.flags, Flag.wall);
  const contact = Contact({
    a: pair.ownerA,
    b: pair.ownerB,
    pairHash: hashOfPair(index),
    normal,
    tangent,
    armA: axes * centre + offsetBetween(pair.ownerA, pair.a),
    armB: axes * (centre + manifold.arm) + offsetBetween(pair.ownerB, pair.b),
    inverseMassA: bodyA.inverseMass * splitA,
    inverseMassB: bodyB.inverseMass * splitB,
    shares: d.vec2f(1) / std.max(d.vec2f(splitA, splitB), d.vec2f(1)),
    massFlags: (bodyA.traits & Trait.translationLocks) | ((bodyB.traits & Trait.translationLocks) << 3),
    impactImpulse: 0,
    errors: d.vec2f(),
    nextEnds: d.vec2u(),
    frame: pair.b,
    rolling: std.select(resistance.x, 0, isWall),
    rollingImpulse: d.vec2f(),
    rollingMass: 0,
    diagonalA: inertiaA.diagonal,
    offDiagonalA: inertiaA.offDiagonal,
    diagonalB: inertiaB.diagonal,
    offDiagonalB: inertiaB.offDiagonal,
    points: pair.state & POINT_COUNT,
    friction: mixed.x,
    restitution: mixed.y,
    separation: separations.x,

    impulse: total(warmImpulsesOf(index)),
    frictionImpulse: d.vec3f(std.dot(frictionImpulse, tangent), std.dot(frictionImpulse, bitangent), 0),
    impactTime: -1,
    blocksUntil: 0,
    isBlocking: 0,
    mass: 0,
    frictionMass: d.vec3f(),
    twistMass: 0,
    slidingMass: 0,
    twistRadius: 0,
    coupling: d.vec3f(),
  });

  const isRoomyA = (bodyA.flags & (Flag.dynamic | Flag.crowded)) === Flag.dynamic;
  const isRoomyB = (bodyB.flags & (Flag.dynamic | Flag.crowded)) === Flag.dynamic;
  contact.massFlags |= std.select(d.u32(CROWDED), d.u32(0), isRoomyA || isRoomyB);
  contact.mass = 1 / response(contact, normal, normal);
  const depth = JAM_SHARE * std.min(bodyA.radius, bodyB.radius) + DEEP_OVERLAP;
  const isJammed = smallestOfFour(separations) < -depth && contact.impulse > contact.mass * JAM_SPEED;
  if (isJammed && !hasFlag(bodyA.flags | bodyB.flags, Flag.kinematic)) maxCounter(Contacts.counters.anyJam, 1);
  // Scaled to near 1 first, so that the determinant cannot overflow or vanish whatever the masses.
  const uu = response(contact, tangent, tangent) * contact.mass;
  const vv = response(contact, bitangent, bitangent) * contact.mass;
  const uv = response(contact, tangent, bitangent) * contact.mass;
  contact.frictionMass = d.vec3f(vv, uu, -uv) * (contact.mass / (uu * vv - uv * uv));

  let maxResponse = std.max(uu, vv) + std.abs(uv);

  // Spinning resistance is friction at the rim of a small patch.
  let radius = resistance.y / std.max(contact.friction, MIN_TWIST_FRICTION);
  if (contact.points > 1) {
    const points = d.arrayOf(d.vec3f, 4)();
    for (const k of tgpu.unroll(std.range(4))) points[k] = axes * (manifold.points[k].xyz - centre);
    radius = preparePatch(at, contact, points, separations, shares, radius);
  }
  if (hasFlag(partA.traits | partB.traits, Trait.surface)) {
    Contacts.$.patches[at].partA = pair.a;
    contact.massFlags |= HAS_SURFACE;
  }
  if (radius > 0) {
    const twistResponse = angularResponse(contact, normal, normal, normal, normal) * radius * radius;
    contact.twistRadius = radius;
    contact.twistMass = 1 / std.max(twistResponse, MIN_TWIST_RESPONSE / contact.mass);
    contact.twistMass *= twistRelaxation(contact);
    contact.frictionImpulse.z = manifold.twist;
    maxResponse += twistResponse * contact.mass;
  }
  // Only translation locks let a push along the normal move a centre across it.
  const pushed = linearResponses(contact, normal);
  const drift = d.vec3f(std.dot(pushed.a + pushed.b, tangent), std.dot(pushed.a + pushed.b, bitangent), 0);
  contact.coupling =
    drift + slipUnder(contact, std.cross(contact.armA, normal), std.cross(contact.armB, normal), radius);
  contact.slidingMass = contact.mass / maxResponse;
  if (contact.rolling > 0) {
    const rollResponse =
      angularResponse(contact, tangent, tangent, tangent, tangent) +
      angularResponse(contact, bitangent, bitangent, bitangent, bitangent);
    contact.rollingMass = 1 / std.max(rollResponse, TINY);
    contact.rollingImpulse = d.vec2f(manifold.rollingU, manifold.rollingV);
  }
  Contacts.$.contacts[at] = Contact(contact);
}, prefetchContact);

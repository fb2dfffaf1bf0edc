/**
 * Contact reduction for compounds. A compound pair's contacts are clustered, the deepest first, with those of a like
 * normal, a like gap and the same materials. Each cluster keeps the four contacts whose points span most area, and the
 * deepest. The rest are redundant, as both bodies are rigid, so contacts do not grow with the children under a body.
 *
 * Contacts that find no colour converge slowly. So where two bodies have very many, as when a long compound falls on
 * rough ground, those that are still apart are clustered coarsely, and also keep the one that would sink furthest.
 *
 * The points stay in their own child pairs' manifolds. So they keep their warm start, their exact normals, and the
 * children that events and reports name.
 */
import { d, std } from 'typegpu';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { FAR, Trait } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { directionOr, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  COARSE_SINE_SQUARED,
  CONVEYOR_ROUNDING,
  DEEPEST_POINT_BIAS,
  MERGE_SINE_SQUARED,
  SAME_NORMAL_SINE_SQUARED,
  TOUCHING_BAND,
} from '../../core/tolerances.ts';
import { isPolytope } from '../../shapes/kinds.ts';
import { Compounds } from '../compounds/state.ts';
import { closingSpeed } from '../narrowphase/advance.ts';
import { POINT_COUNT } from '../pairs/constants.ts';
import { reuseLimitOf, sweepOf, velocitiesOf } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';
import { after, facingOf, gapOf, lengthOf, pointIn, type Facing } from './child-contacts.ts';

/** How many contacts a cluster keeps for their area. */
const KEPT = 4;
/** With more contacts than this, two bodies would leave each other too few colours for any others. */
const CROWDED = 8;

/** Breaks ties, by an order of contacts that does not depend on their slots or their list. */
function precedes(link: number, other: number): boolean {
  'use gpu';
  const first = Pairs.$.pairs[link - 1];
  const second = Pairs.$.pairs[other - 1];
  const byB = std.select(first.b < second.b, first.triangle < second.triangle, first.b === second.b);
  return std.select(first.a < second.a, byB, first.a === second.a);
}

/** The search for seams has dropped some contacts since they were listed. */
function withoutGhosts(list: number): number {
  'use gpu';
  let kept = d.u32(0);
  let link = d.u32(list);
  while (link !== 0) {
    const next = after(link);
    Compounds.$.childLinks[link - 1].next = kept;
    if ((Pairs.$.pairs[link - 1].state & POINT_COUNT) > 0) kept = link;
    link = next;
  }
  return kept;
}

function deepestOf(list: number): number {
  'use gpu';
  let best = d.u32(list);
  for (let link = after(list); link !== 0; link = after(link))
    if (gapOf(link) < gapOf(best) || (gapOf(link) === gapOf(best) && precedes(link, best))) best = link;
  return best;
}

function haveSameMaterial(slot: number, other: number): boolean {
  'use gpu';
  const first = Core.$.bodies[slot];
  const second = Core.$.bodies[other];
  const isSame =
    first.traits === second.traits &&
    std.allEq(
      d.vec4f(first.friction, first.restitution, first.resistance),
      d.vec4f(second.friction, second.restitution, second.resistance),
    );
  if (!isSame || !hasFlag(first.traits, Trait.surface)) return isSame;
  const velocity = rotate(first.rotation, Core.$.materials[slot].surfaceVelocity);
  const difference = std.distance(velocity, rotate(second.rotation, Core.$.materials[other].surfaceVelocity));
  return (
    Core.$.materials[slot].staticFriction === Core.$.materials[other].staticFriction &&
    difference <= CONVEYOR_ROUNDING * std.length(velocity)
  );
}

function areAlike(seed: Facing, other: Facing, isCoarse: boolean): boolean {
  'use gpu';
  const areFlat =
    isPolytope(kindOf(Core.$.bodies[seed.shapes.x].flags)) && isPolytope(kindOf(Core.$.bodies[seed.shapes.y].flags));
  const sineSquared = std.select(SAME_NORMAL_SINE_SQUARED, MERGE_SINE_SQUARED, areFlat);
  let isAlike = squared(seed.normal - other.normal) <= std.select(sineSquared, COARSE_SINE_SQUARED, isCoarse);
  for (let side = 0; side < 2 && isAlike; side++) isAlike = haveSameMaterial(seed.shapes[side], other.shapes[side]);
  return isAlike;
}

/** A list of contacts. Only their points with a gap up to `ceiling` count, and those are taken from `body`'s centre. */
const Cluster = d.struct({ list: d.u32, body: d.u32, ceiling: d.f32 });
type Cluster = d.Infer<typeof Cluster>;

const Extreme = d.struct({ point: d.vec3f, link: d.u32 });

/** The cluster's point for which |(p - origin) × across|² + (p - origin) · along is greatest. */
function furthest(cluster: Cluster, origin: d.v3f, across: d.v3f, along: d.v3f): d.Infer<typeof Extreme> {
  'use gpu';
  let best = Extreme({ point: origin, link: cluster.list });
  let greatest = d.f32(-FAR);
  for (let link = cluster.list; link !== 0; link = after(link)) {
    for (let k = d.u32(0); k < (Pairs.$.pairs[link - 1].state & POINT_COUNT); k++) {
      if (Pairs.$.manifolds[link - 1].points[k].w > cluster.ceiling) continue;
      const point = pointIn(link, k, cluster.body);
      const score = squared(std.cross(point - origin, across)) + std.dot(point - origin, along);
      if (score < greatest || (score === greatest && !precedes(link, best.link))) continue;
      best = Extreme({ point, link });
      greatest = score;
    }
  }
  return best;
}

/** The cluster's contact that would be deepest after this step, at the present velocities. */
function deepestAhead(cluster: Cluster): number {
  'use gpu';
  let best = cluster.list;
  let least = d.f32(FAR);
  for (let link = cluster.list; link !== 0; link = after(link)) {
    const pair = Pairs.$.pairs[link - 1];
    const manifold = Pairs.$.manifolds[link - 1];
    const velocities = velocitiesOf(pair.a, pair.b);
    for (let k = d.u32(0); k < (pair.state & POINT_COUNT); k++) {
      const speed = closingSpeed(velocities, manifold.normal, manifold.arm, manifold.points[k].xyz);
      const gap = manifold.points[k].w - speed * Core.$.params.timeStep;
      if (gap > least || (gap === least && !precedes(link, best))) continue;
      best = link;
      least = gap;
    }
  }
  return best;
}

/** Keeps the contacts at the two ends of a diameter and furthest on each side of it, and the seed if it is deeper. */
function reduceCluster(cluster: Cluster, seed: number, normal: d.v3f): void {
  'use gpu';
  const kept = d.vec4u();
  let least = d.f32(FAR);
  let origin = d.vec3f();
  let sideways = d.vec3f();
  for (let pick = 0; pick < KEPT; pick++) {
    const extreme = furthest(cluster, origin, normal * d.f32(pick < 2), sideways);
    kept[pick] = extreme.link;
    least = std.min(least, gapOf(extreme.link));
    if (pick === 1) sideways = directionOr(std.cross(normal, extreme.point - origin), d.vec3f());
    else sideways = std.neg(sideways);
    if (pick < 2) origin = d.vec3f(extreme.point);
  }
  const deepest = std.select(d.u32(0), seed, gapOf(seed) < least - DEEPEST_POINT_BIAS);
  let coming = d.u32(0);
  if (cluster.ceiling === FAR) coming = deepestAhead(cluster);
  for (let link = cluster.list; link !== 0; link = after(link))
    if (link !== deepest && link !== coming && !std.any(std.eq(kept, d.vec4u(link))))
      Pairs.$.pairs[link - 1].state &= ~d.u32(POINT_COUNT);
}

/** One compound pair: empties its list of contacts, and writes only those. No result depends on the list's order. */
export const reduceChildContacts = kernel((at) => {
  'use gpu';
  const index = Compounds.$.childLinks[at].listed;
  let list = std.atomicLoad(Compounds.$.childLinks[index].firstContact);
  std.atomicStore(Compounds.$.childLinks[index].firstContact, 0);
  if (lengthOf(list) <= KEPT) return;
  const body = Pairs.$.pairs[index].a;
  list = withoutGhosts(list);
  let left = lengthOf(list);
  // Slower than this, a dropped contact's manifold would be reused, and stay dropped while its gap closed.
  const other = Pairs.$.pairs[index].b;
  const isCrowded = left > CROWDED && sweepOf(body, other) > reuseLimitOf(body, other, d.u32(0));
  while (left > KEPT) {
    const seed = deepestOf(list);
    const facing = facingOf(seed, body);
    const isCoarse = isCrowded && gapOf(seed) > TOUCHING_BAND;
    const cluster = Cluster({
      list: 0,
      body,
      ceiling: std.select(std.max(gapOf(seed), 0) + TOUCHING_BAND, FAR, isCoarse),
    });
    let members = d.u32(0);
    let link = d.u32(list);
    list = 0;
    while (link !== 0) {
      const next = after(link);
      const isMember =
        link === seed || (gapOf(link) <= cluster.ceiling && areAlike(facing, facingOf(link, body), isCoarse));
      Compounds.$.childLinks[link - 1].next = std.select(list, cluster.list, isMember);
      if (isMember) cluster.list = link;
      else list = link;
      members += d.u32(isMember);
      link = next;
    }
    if (members > KEPT) reduceCluster(cluster, seed, facing.normal);
    left -= members;
  }
});

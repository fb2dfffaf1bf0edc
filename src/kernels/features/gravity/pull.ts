/**
 * Mutual gravity, aᵢ = Σⱼ G mⱼ (xⱼ − xᵢ) / (|xⱼ − xᵢ|² + ε²)^(3/2), by direct summation or by a fast multipole method.
 *
 * The method runs down the levels of blocks (levels.ts). Each block walks its parent's interaction list, adds the
 * well-separated clusters (opening.ts) to a local expansion for each of its four children (expansion.ts), and lists the
 * rest for them. The lowest level evaluates what is left by multipoles or body by body. Expansions are not translated
 * downward: a body evaluates one for each level. A block's four invocations, one for each child, take the same walk, so
 * SIMD lanes on the CPU share it.
 *
 * Nearest to Greengard and Rokhlin, "A Fast Algorithm for Particle Simulations", 1987, and Dehnen, "A Hierarchical O(N)
 * Force Calculation Algorithm", 2002.
 */
import { tgpu, d, std } from 'typegpu';
import { counter } from '../../core/counters.ts';
import { wideKernel } from '../../core/kernel.ts';
import { Box } from '../../core/math/box.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { DEFERRED_SPREAD } from '../../core/tolerances.ts';
import { Integrate } from '../../dynamics/integrate/state.ts';
import { addCluster, emptyExpansion, evaluateExpansion } from './expansion.ts';
import { directionTo, directPullOn, pullOf, pullOfCluster } from './field.ts';
import { hasBlock, indexOfBlock, topLevel } from './levels.ts';
import { boxOf, isDistant, isDistantFromBodies, isSmooth, targetOf } from './opening.ts';
import { Expansion, MAX_SPANS } from './schemas.ts';
import { fieldPointOf } from './sources.ts';
import { Gravity } from './state.ts';

/** One slot: sums over all attractors, and writes its own acceleration. */
export const pullDirectly = wideKernel((slot) => {
  'use gpu';
  let nearest = d.f32(1e30);
  for (let other = d.u32(0); other < Core.$.params.bodyCount; other++) {
    const attractor = Gravity.$.attractors[other];
    const apart = squared(attractor.xyz - Gravity.$.attractors[slot].xyz);
    if (attractor.w > 0) nearest = std.min(nearest, std.select(apart, nearest, other === slot));
  }
  Integrate.$.pulls[slot] = directPullOn(fieldPointOf(slot, nearest));
});

/** One child of a block above level 0: writes its own expansion. The first child also writes the block's list. */
export const buildInteractionLists = wideKernel((index, level) => {
  'use gpu';
  const block = index >>> 2;
  if (!hasBlock(level, block)) return;
  const target = targetOf(level, block);
  const isTop = level === topLevel();
  const inherited = Gravity.$.interactionLists[std.select(indexOfBlock(level + 1, block >>> 2), 0, isTop)];
  const own = Gravity.$.interactionLists[indexOfBlock(level, block)];
  const spans = std.select(inherited.count, 1, isTop);
  let sum = emptyExpansion(boxOf(level - 1, std.select(4 * block, index, hasBlock(level - 1, index))), target.radius);
  let listed = d.u32(0);
  for (let at = d.u32(0); at < spans; at++) {
    const span = std.select(inherited.spans[at], d.vec2u(1, counter(Gravity.counters.attractors)), isTop);
    let node = span.x;
    for (let reached = d.u32(0); reached < span.y;) {
      const cluster = Gravity.$.clusters[node];
      // When the list is full, the rest of the span is listed unopened, which costs time but not accuracy.
      const isFull = listed + spans - at === MAX_SPANS;
      const isAccepted = isDistant(node, target);
      if (isAccepted && isSmooth(node, target)) {
        sum = addCluster(sum, node, target.radius);
        reached = cluster.end;
      } else if (isFull || isAccepted || cluster.firstChild === 0 || cluster.spread < DEFERRED_SPREAD * target.radius) {
        reached = std.select(cluster.end, span.y, isFull);
        if ((index & 3) === 0) own.spans[listed] = d.vec2u(node, reached);
        listed++;
      } else {
        node = cluster.firstChild;
        continue;
      }
      node = 2 * reached + 1;
    }
  }
  if ((index & 3) === 0) own.count = listed;
  Gravity.$.expansions[indexOfBlock(level - 1, index)] = Expansion(sum);
});

/**
 * Four bodies of a level 0 block: evaluates its parent's list and the expansions, and writes their own accelerations.
 */
export const pullByTree = wideKernel((index) => {
  'use gpu';
  const count = counter(Gravity.counters.attractors);
  const block = index >>> 2;
  const target = targetOf(d.u32(0), block);
  const fieldPoints = d.arrayOf(d.vec4f, 4)();
  const pulls = d.arrayOf(d.vec3f, 4)();
  const quarter = Box({ min: target.box.max, max: target.box.min });
  for (const k of tgpu.unroll(std.range(4))) {
    const own = Gravity.$.ordered[std.min(4 * index + k, count - 1)];
    fieldPoints[k] = d.vec4f(own.attractor.xyz, own.softening);
    quarter.min = std.min(quarter.min, fieldPoints[k].xyz);
    quarter.max = std.max(quarter.max, fieldPoints[k].xyz);
  }
  let sum = emptyExpansion(quarter, target.radius);
  const inherited = Gravity.$.interactionLists[indexOfBlock(d.u32(1), block >>> 2)];
  for (let at = d.u32(0); at < inherited.count; at++) {
    const span = d.vec2u(inherited.spans[at]);
    let node = span.x;
    for (let reached = d.u32(0); reached < span.y;) {
      const cluster = Gravity.$.clusters[node];
      const isAccepted = isDistant(node, target);
      if (isAccepted && isSmooth(node, target)) {
        sum = addCluster(sum, node, target.radius);
      } else if (cluster.end - cluster.first > 2 && (isAccepted || isDistantFromBodies(node, block, target))) {
        for (const k of tgpu.unroll(std.range(4))) pulls[k] += pullOfCluster(node, directionTo(node, fieldPoints[k]));
      } else if (cluster.firstChild === 0) {
        for (let other = cluster.first; other < cluster.end; other++) {
          for (const k of tgpu.unroll(std.range(4)))
            pulls[k] += pullOf(Gravity.$.ordered[other].attractor, fieldPoints[k]);
        }
      } else {
        node = cluster.firstChild;
        continue;
      }
      reached = cluster.end;
      node = 2 * reached + 1;
    }
  }
  for (let level = d.u32(0); level <= topLevel(); level++) {
    if (level > 0) sum = Expansion(Gravity.$.expansions[indexOfBlock(level - 1, block >>> (2 * level - 2))]);
    for (const k of tgpu.unroll(std.range(4))) pulls[k] += evaluateExpansion(sum, fieldPoints[k].xyz);
  }
  for (const k of tgpu.unroll(std.range(4))) {
    if (4 * index + k < count) Integrate.$.pulls[Gravity.$.ordered[4 * index + k].slot] = d.vec3f(pulls[k]);
  }
});

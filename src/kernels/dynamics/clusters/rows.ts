import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { directionOr, TINY, total } from '../../core/math/vector.ts';
import { SLIDING_SHARE, SPANNED_SHARE } from '../../core/tolerances.ts';
import { frictionSlipOf, normalField, valuesAt } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { relative } from '../contacts/velocities.ts';
import { impulsesOf, trialVelocitiesOf } from './blocks.ts';
import { Clusters } from './state.ts';

/*
 * Linearises a contact about its trial impulses, as a semismooth Newton method does, into six rows.
 *
 * Rows 0 to 2 are an orthonormal basis of the impulses that its active points can give: their sum and two moments. A
 * point is active if it is loaded, or is not separating.
 *
 * Rows 3 to 5 are a basis of its friction impulse f. While it sticks all three hold. While it slides with slip s, the
 * last lies along f and is not held, and the others have the compliance |s| / |f| by which the friction's direction
 * follows the slip's.
 */

export const ROWS = 6;
export const POINT_ROWS = 3;

/** A vector less its part along a unit vector, normalised; or zero if little of it is left. */
function orthonormal(v: d.v4f, unit: d.v4f, size: number): d.v4f {
  'use gpu';
  const rest = v - unit * std.dot(v, unit);
  const length = std.length(rest);
  return rest * std.select(0, 1 / std.max(length, TINY), length > SPANNED_SHARE * size);
}

function setRow(at: number, k: number, weights: d.v4f, speed: number, compliance: number): void {
  'use gpu';
  const row = Clusters.$.clusterBlocks[at].rows[k];
  row.weights = d.vec4f(weights);
  row.speed = speed;
  row.compliance = compliance;
}

/**
 * Sets each row's weights, velocity and compliance. A point that separates at less than `nearly` counts as active.
 * `softness` is every row's least compliance, as a share of its inverse effective mass.
 */
export function linearise(at: number, nearly: number, softness: number): void {
  'use gpu';
  const block = Clusters.$.clusterBlocks[at];
  const index = block.index;
  const contact = Contacts.$.contacts[index];
  const impulses = impulsesOf(index);
  const motion = relative(index, trialVelocitiesOf(at));
  const separating = valuesAt(index, normalField(index, motion)) - block.targets;
  const touching = std.select(
    d.vec4f(),
    d.vec4f(1),
    std.or(std.gt(impulses.points, d.vec4f()), std.lt(separating, d.vec4f(nearly))),
  );
  const weights = [touching * std.inverseSqrt(std.max(total(touching), 1)), d.vec4f(), d.vec4f()];
  if (contact.points > 1) {
    const u = Contacts.$.patches[index].u * touching;
    const v = Contacts.$.patches[index].v * touching;
    const size = std.length(u) + std.length(v);
    weights[1] = orthonormal(u, weights[0], size);
    weights[2] = orthonormal(v - weights[0] * std.dot(v, weights[0]), weights[1], size);
  }
  for (const k of tgpu.unroll(std.range(POINT_ROWS)))
    setRow(at, k, weights[k], std.dot(weights[k], std.min(separating, d.vec4f(FAR))), softness / contact.mass);

  // Impulses are squared as speeds, so that no mass overflows or vanishes.
  const slip = frictionSlipOf(index, motion);
  const friction = impulses.friction / contact.slidingMass;
  const limit = (contact.friction * contact.impulse) / contact.slidingMass;
  const slides =
    std.length(friction - slip) > SLIDING_SHARE * limit + nearly && std.length(friction) >= SLIDING_SHARE * limit;
  const lengthwise = directionOr(friction - slip, d.vec3f(1, 0, 0));
  const across = directionOr(d.vec3f(-lengthwise.y, lengthwise.x, 0), d.vec3f(0, 1, 0));
  const axes = [std.cross(lengthwise, across), d.vec3f(across), d.vec3f(lengthwise)];
  const yielding = std.select(0, std.min(std.length(slip) / std.max(limit, TINY), 1 / softness), slides);
  const isUsed = contact.friction > 0 && total(touching) > 0;
  block.slides = d.u32(slides);
  for (const k of tgpu.unroll(std.range(ROWS - POINT_ROWS))) {
    const turning = k < 2 ? yielding : d.f32(0);
    const isRow = isUsed && (k > 0 || contact.twistRadius > 0);
    setRow(
      at,
      POINT_ROWS + k,
      d.vec4f(axes[k] * d.f32(isRow), 0),
      std.dot(axes[k], slip + friction * turning),
      (softness + turning) / contact.slidingMass,
    );
  }
}

import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { total } from '../math/vector.ts';
import { Screw } from '../bodies/schemas.ts';
import type { Screw as ScrewData } from './couple.ts';

/**
 * Over a contact's plane, the normal velocity is a linear function: a value at the centre, and slopes along u and v.
 * Impulses at the points likewise sum to a force and two moments. So points are solved in three numbers, not twelve.
 */

export function bitangentOf(index: number): d.v3f {
  'use gpu';
  return std.cross(buffers.$.contacts[index].normal, buffers.$.contacts[index].tangent);
}

/** The normal part of a relative motion, as its value and slopes. */
export function normalField(index: number, motion: ScrewData): d.v3f {
  'use gpu';
  const contact = buffers.$.contacts[index];
  return d.vec3f(
    std.dot(motion.linear, contact.normal),
    -std.dot(motion.angular, bitangentOf(index)),
    std.dot(motion.angular, contact.tangent),
  );
}

export function atPoints(index: number, field: d.v3f): d.v4f {
  'use gpu';
  return d.vec4f(field.x) + buffers.$.patches[index].u * field.y + buffers.$.patches[index].v * field.z;
}

/** The force and moments of impulses at the points. */
export function loadOf(index: number, impulses: d.v4f): d.v3f {
  'use gpu';
  return d.vec3f(
    total(impulses),
    std.dot(impulses, buffers.$.patches[index].u),
    std.dot(impulses, buffers.$.patches[index].v),
  );
}

/** A force along the normal and its two moments, in world space. */
export function normalImpulse(index: number, load: d.v3f): ScrewData {
  'use gpu';
  const contact = buffers.$.contacts[index];
  return Screw({ linear: contact.normal * load.x, angular: contact.tangent * load.z - bitangentOf(index) * load.y });
}

/** Friction along the two tangents and around the normal, in world space. */
export function frictionImpulse(index: number, grip: d.v3f): ScrewData {
  'use gpu';
  const contact = buffers.$.contacts[index];
  return Screw({
    linear: contact.tangent * grip.x + bitangentOf(index) * grip.y,
    angular: contact.normal * (grip.z * contact.twistRadius),
  });
}

/** Rolling resistance about the two tangents, in world space. */
export function brakeImpulse(index: number, brake: d.v2f): ScrewData {
  'use gpu';
  return Screw({
    linear: d.vec3f(),
    angular: buffers.$.contacts[index].tangent * brake.x + bitangentOf(index) * brake.y,
  });
}

export function slipOf(index: number, motion: ScrewData): d.v2f {
  'use gpu';
  return d.vec2f(std.dot(motion.linear, buffers.$.contacts[index].tangent), std.dot(motion.linear, bitangentOf(index)));
}

/** The impulse along the tangents that would stop a slip. */
export function gripToStop(index: number, slip: d.v2f): d.v2f {
  'use gpu';
  const mass = buffers.$.contacts[index].gripMass;
  return std.neg(mass.xy * slip + slip.yx * mass.z);
}

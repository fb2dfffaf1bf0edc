import { d, std } from 'typegpu';
import { isSensor } from '../../core/bodies/filter.ts';
import { kindOf } from '../../core/bodies/flags.ts';
import { oneWayOf } from '../../core/bodies/one-way.ts';
import { surfaceVelocityOf } from '../../dynamics/contacts/surfaces.ts';
import { FAR } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Box } from '../../core/math/box.ts';
import { rotate, smallTurn } from '../../core/math/quaternion.ts';
import { largest, side } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { PARTICLE_SKIN, PARTICLE_SKIN_SHARE } from '../../core/tolerances.ts';
import { enterBounds } from '../../queries/index-grid.ts';
import { worldExtents } from '../../shapes/convex.ts';
import { collides } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { boundsOfMesh } from '../../shapes/storage/meshes.ts';
import { Particles } from './state.ts';

/** The gap that particles keep from surfaces. It grows with the coordinates, to stay above rounding error. */
export function skinAt(point: d.v3f, radius: number): number {
  'use gpu';
  return PARTICLE_SKIN + PARTICLE_SKIN_SHARE * (largest(std.abs(point)) + radius);
}

/** The most by which the bounds of a resting collider within a box can exceed those that the broad phase gives it. */
export function spareWithin(box: Box): number {
  'use gpu';
  return 4 * skinAt(std.max(std.abs(box.min), std.abs(box.max)), 2 * largest(box.max - box.min));
}

/** One slot, before integration: saves its pose in its own collider. */
export const saveColliderPoses = kernel((slot) => {
  'use gpu';
  Particles.$.colliders[slot].startPosition = d.vec3f(Core.$.bodies[slot].position);
  Particles.$.colliders[slot].startRotation = d.vec4f(Core.$.bodies[slot].rotation);
});

/**
 * One slot, after integration: completes its own collider, and enters its swept bounds in the grid. A block is still active
 * in the step after its last motion, so the colliders of inactive blocks stay right.
 */
export const boundColliders = kernel((slot) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const collider = Particles.$.colliders[slot];
  const displacement = body.position - collider.startPosition;
  const isTurning = !std.allEq(collider.startRotation, body.rotation);
  collider.position = d.vec3f(body.position);
  collider.kind = kindOf(body.flags);
  collider.rotation = body.rotation * side(std.dot(body.rotation, collider.startRotation));
  collider.size = d.vec3f(body.size);
  collider.data = body.data;
  collider.radius = body.radius;
  collider.isMoving = d.u32(isTurning || !std.allEq(displacement, d.vec3f()));
  collider.bounce = Core.$.materials[slot].bounce;
  collider.drag = Core.$.materials[slot].drag;
  collider.oneWay = oneWayOf(slot);
  collider.surfaceVelocity = surfaceVelocityOf(slot);
  collider.id = Core.$.bodies[body.owner].id;

  let centre = d.vec3f(body.position);
  let size = d.vec3f(body.size);
  if (collider.kind === Kind.mesh) {
    const root = boundsOfMesh(body.data);
    centre += rotate(body.rotation, (root.min + root.max) / 2);
    size = (root.max - root.min) / 2;
  }
  const swing = std.select(0, 1.6 * std.length(smallTurn(collider.startRotation, body.rotation)), isTurning);
  let extents = worldExtents(body.flags, size, body.rotation) + d.vec3f(swing * body.radius);
  if (collider.kind !== Kind.mesh) extents = std.min(extents, d.vec3f(body.radius));
  extents += d.vec3f(4 * skinAt(body.position, body.radius));
  const box = Box({
    min: centre - std.max(displacement, d.vec3f()) - extents,
    max: centre - std.min(displacement, d.vec3f()) + extents,
  });
  const isSolid = collides(body.flags) && collider.kind !== Kind.point && !isSensor(slot);
  enterBounds(slot, box, isSolid, 0);
  collider.bounds = Box({ min: std.select(d.vec3f(FAR), box.min, isSolid), max: box.max });
});

/** A collider's pose at a fraction of the step. */
export function poseAt(slot: number, time: number): Frame {
  'use gpu';
  const collider = Particles.$.colliders[slot];
  const pose = Frame({ position: collider.position, rotation: collider.rotation });
  if (collider.isMoving !== 0) {
    pose.position = std.mix(collider.startPosition, collider.position, time);
    pose.rotation = std.normalize(std.mix(collider.startRotation, collider.rotation, time));
  }
  return pose;
}

import { d, std } from 'typegpu';
import { isSensor } from '../bodies/filter.ts';
import { collides, kindOf, worldExtents } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Kind } from '../constants.ts';
import { Box, boundsOfNode } from '../geometry/meshes.ts';
import { kernel } from '../kernel.ts';
import { rotate, smallTurn } from '../math/quaternion.ts';
import { largest, side } from '../math/vector.ts';
import { enterBounds } from '../queries/index-grid.ts';
import { Frame } from '../bodies/schemas.ts';
import { PARTICLE_SKIN, PARTICLE_SKIN_SHARE } from '../tolerances.ts';

export function skinAt(point: d.v3f, radius: number): number {
  'use gpu';
  return PARTICLE_SKIN + PARTICLE_SKIN_SHARE * (largest(std.abs(point)) + radius);
}

/** One slot, before it moves. */
export const markColliders = kernel((slot) => {
  'use gpu';
  buffers.$.colliders[slot].startPosition = d.vec3f(buffers.$.bodies[slot].position);
  buffers.$.colliders[slot].startRotation = d.vec4f(buffers.$.bodies[slot].rotation);
});

/** One slot, after it has moved: completes its collider, and enters bounds that hold it throughout the step. */
export const boundColliders = kernel((slot) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  const collider = buffers.$.colliders[slot];
  const travel = body.position - collider.startPosition;
  const isTurning = !std.allEq(collider.startRotation, body.rotation);
  collider.position = d.vec3f(body.position);
  collider.kind = kindOf(body.flags);
  collider.rotation = body.rotation * side(std.dot(body.rotation, collider.startRotation));
  collider.size = d.vec3f(body.size);
  collider.data = body.data;
  collider.radius = body.radius;
  collider.isMoving = d.u32(isTurning || !std.allEq(travel, d.vec3f()));
  collider.bounce = buffers.$.materials[body.owner].bounce;
  collider.drag = buffers.$.materials[body.owner].drag;
  collider.id = buffers.$.bodies[body.owner].id;

  let centre = d.vec3f(body.position);
  let size = d.vec3f(body.size);
  if (collider.kind === Kind.mesh) {
    const root = boundsOfNode(body.data, d.u32(1));
    centre += rotate(body.rotation, (root.min + root.max) / 2);
    size = (root.max - root.min) / 2;
  }
  const swing = std.select(0, 1.6 * std.length(smallTurn(collider.startRotation, body.rotation)), isTurning);
  const extents =
    worldExtents(body.flags, size, body.rotation) +
    d.vec3f(swing * body.radius + 4 * skinAt(body.position, body.radius));
  const box = Box({
    min: centre - std.max(travel, d.vec3f()) - extents,
    max: centre - std.min(travel, d.vec3f()) + extents,
  });
  enterBounds(slot, box, collides(body.flags) && collider.kind !== Kind.point && !isSensor(body.owner), 0);
});

/** A collider's pose after a share of the step. */
export function poseAt(slot: number, time: number): d.Infer<typeof Frame> {
  'use gpu';
  const collider = buffers.$.colliders[slot];
  const pose = Frame({ position: collider.position, rotation: collider.rotation });
  if (collider.isMoving !== 0) {
    pose.position = std.mix(collider.startPosition, collider.position, time);
    pose.rotation = std.normalize(std.mix(collider.startRotation, collider.rotation, time));
  }
  return pose;
}

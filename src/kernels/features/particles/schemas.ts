import { d } from 'typegpu';
import { Box } from '../../core/math/box.ts';

export const Particle = d.struct({
  position: d.vec3f,
  /** Seconds left. At 0 or below, the slot is empty. */
  life: d.f32,
  velocity: d.vec3f,
  /** `ParticleTag` bits. */
  tag: d.u32,
});

/** It fills a ring of `capacity` particles from `first`. Spreads are the half extents of boxes. */
export const Emitter = d.struct({
  position: d.vec3f,
  rate: d.f32,
  spread: d.vec3f,
  lifetime: d.f32,
  velocity: d.vec3f,
  seed: d.u32,
  velocitySpread: d.vec3f,
  tag: d.u32,
  first: d.u32,
  capacity: d.u32,
  /**
   * Written only by kernels: the next slot of the ring, the number emitted, and the fractional particle carried over.
   */
  head: d.u32,
  serial: d.u32,
  remainder: d.f32,
});

/** What particles need of a body or part, with its poses at both ends of the step. */
export const Collider = d.struct({
  position: d.vec3f,
  kind: d.u32,
  rotation: d.vec4f,
  size: d.vec3f,
  data: d.u32,
  radius: d.f32,
  isMoving: d.u32,
  bounce: d.f32,
  drag: d.f32,
  startPosition: d.vec3f,
  id: d.u32,
  startRotation: d.vec4f,
  /** Along the collider's own axes, and along the world's. Each is zero if the body has none. */
  oneWay: d.vec3f,
  surfaceVelocity: d.vec3f,
  /** Around its whole sweep and its skin. Empty if particles pass through it. */
  bounds: Box,
});

export const ParticleHit = d.struct({
  point: d.vec3f,
  particle: d.u32,
  normal: d.vec3f,
  body: d.u32,
  step: d.u32,
  /** Its index among the particle's hits of that step. */
  ordinal: d.u32,
  /** 0 until the particle's handle gives up its range. Then that handle, and where the range began. */
  handle: d.u32,
  first: d.u32,
});

/** How a user's kernel finds other bodies: along a ray, or touching it. */
import { tgpu, d, std } from 'typegpu';
import { isSensor } from '../../core/bodies/filter.ts';
import { kindOf } from '../../core/bodies/flags.ts';
import { NONE } from '../../core/constants.ts';
import { directionOr, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { rayOf, walkBodiesWith } from '../../queries/rays.ts';
import { Kind } from '../../shapes/registry.ts';
import { Events } from '../events/state.ts';
import { ownSlot } from './invocation.ts';
import { Gameplay } from './state.ts';

const rayMask = tgpu.privateVar(d.u32);

const walkOthers = walkBodiesWith((slot, ignored) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const isSolid = kindOf(body.flags) !== Kind.compound && !isSensor(slot);
  return isSolid && body.owner !== ignored && (body.group & rayMask.$) !== 0;
});

/** `body` is 0 for a miss. */
export const RayHit = d.struct({ body: d.u32, distance: d.f32, normal: d.vec3f });

/** The nearest hit on a body in these groups, other than the kernel's own and sensors. */
export const castRay = tgpu.fn(
  [d.vec3f, d.vec3f, d.f32, d.u32],
  RayHit,
)((origin, direction, maxDistance, mask) => {
  'use gpu';
  const heading = directionOr(direction, d.vec3f());
  const ray = d.ref(rayOf(origin, heading, std.min(maxDistance, 1e13)));
  ray.$.ignored = ownSlot.$;
  rayMask.$ = mask;
  if (squared(heading) > 0 && squared(origin) < 1e30) walkOthers(ray);
  if (ray.$.slot === NONE) return RayHit({ body: 0, distance: maxDistance, normal: d.vec3f() });
  return RayHit({ body: Core.$.bodies[ray.$.slot].id, distance: ray.$.sweep.limit, normal: ray.$.normal });
});

/** `normal` points at the other body, and `impulse` is that of a hit in the last step, or 0. A wall's `body` is 0. */
export const Contact = d.struct({ found: d.bool, body: d.u32, point: d.vec3f, normal: d.vec3f, impulse: d.f32 });
export type Contact = d.Infer<typeof Contact>;

const nextLink = tgpu.privateVar(d.u32);

/** The next contact of the kernel's own body. */
export const nextContact = tgpu.fn(
  [],
  Contact,
)(() => {
  'use gpu';
  if (nextLink.$ === NONE) return Contact();
  const touch = Events.$.touches[nextLink.$ >>> 1];
  const isB = (nextLink.$ & 1) !== 0;
  nextLink.$ = touch.next[nextLink.$ & 1];
  return Contact({
    found: true,
    body: std.select(touch.b, touch.a, isB),
    point: touch.point,
    normal: touch.normal * std.select(d.f32(1), d.f32(-1), isB),
    impulse: touch.stepImpulse,
  });
});

/** The first of what the kernel's own body touched in the last step: one for each pair of parts or triangles. */
export const firstContact = tgpu.fn(
  [],
  Contact,
)(() => {
  'use gpu';
  nextLink.$ = std.atomicLoad(Gameplay.$.actors[ownSlot.$].touch);
  return nextContact();
});

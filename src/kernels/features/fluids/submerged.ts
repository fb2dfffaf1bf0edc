/**
 * The part of a convex shape that is below a plane. Each triangle of its surface is clipped, and makes a tetrahedron with a
 * point of the plane, so the cut face adds no volume (Catto, "Exact Buoyancy for Polyhedra", 2006). The cut face's own moments
 * are those of the other faces' shadows on the plane.
 */
import { d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { solidOf } from '../../shapes/convex/definition.ts';
import { Kind } from '../../shapes/registry.ts';
import { walkSurfaceWith } from '../../shapes/surface.ts';
import { Moments, momentsAt, momentsOfSimplex, scaledMoments, sumOfMoments } from './moments.ts';

/** Points are along the world's axes, from the centre of mass of the shape's body. */
export const Submerged = d.struct({
  /** Given: the shape's pose, the plane's normal and the point of it over the centre, and the way that the shape goes. */
  rotation: d.vec4f,
  centre: d.vec3f,
  normal: d.vec3f,
  apex: d.vec3f,
  heading: d.vec3f,
  /** Found. The waterplane's moments are right only along the plane. */
  volume: Moments,
  waterplane: Moments,
  frontalArea: d.f32,
  wholeVolume: d.f32,
});
export type Submerged = d.Infer<typeof Submerged>;

function addTriangle(state: d.ref<Submerged>, a: d.v3f, b: d.v3f, c: d.v3f): void {
  'use gpu';
  const area = std.cross(b - a, c - a) / 2;
  const volume = std.dot(area, a - state.$.apex) / 3;
  state.$.volume = sumOfMoments(state.$.volume, momentsOfSimplex(volume, d.f32(4), a, b, c, state.$.apex));
  const shadow = momentsOfSimplex(-std.dot(area, state.$.normal), d.f32(3), a, b, c, d.vec3f());
  state.$.waterplane = sumOfMoments(state.$.waterplane, shadow);
  state.$.frontalArea += std.max(std.dot(area, state.$.heading), 0);
}

const clipSurface = walkSurfaceWith<Submerged>((state, first, second, third) => {
  'use gpu';
  state.$.wholeVolume += std.dot(first, std.cross(second, third)) / 6;
  const corners = d.arrayOf(d.vec3f, 3)([first, second, third]);
  const heights = d.vec3f();
  for (let k = 0; k < 3; k++) {
    corners[k] = state.$.centre + rotate(state.$.rotation, corners[k]);
    heights[k] = std.dot(corners[k] - state.$.apex, state.$.normal);
  }
  const kept = d.arrayOf(d.vec3f, 4)();
  let count = 0;
  for (let k = 0; k < 3; k++) {
    const next = (k + 1) % 3;
    if (heights[k] < 0) {
      kept[count] = d.vec3f(corners[k]);
      count++;
    }
    if (heights[k] < 0 !== heights[next] < 0) {
      kept[count] = std.mix(corners[k], corners[next], heights[k] / (heights[k] - heights[next]));
      count++;
    }
  }
  for (let k = 2; k < count; k++) addTriangle(state, kept[0], kept[k - 1], kept[k]);
});

/** A cap of depth h has the volume π h² (r − h / 3), with its centroid 3 (2r − h)² / 4 (3r − h) from the centre. */
function clipBall(state: d.ref<Submerged>, radius: number): void {
  'use gpu';
  const depth = std.clamp(radius + std.dot(state.$.apex - state.$.centre, state.$.normal), 0, 2 * radius);
  const rest = 2 * radius - depth;
  const centroid = state.$.centre - state.$.normal * ((0.75 * rest * rest) / (radius + rest));
  const volume = Math.PI * depth * depth * (radius - depth / 3);
  state.$.volume = momentsAt(volume, centroid, (radius * depth) / 10);
  state.$.waterplane = momentsAt(Math.PI * depth * rest, state.$.apex, (depth * rest) / 4);
  state.$.frontalArea = (0.75 * volume) / radius;
}

/** Finds what of a slot's shape is submerged. Its results are scaled so that the whole shape has its true volume. */
export function submerge(state: d.ref<Submerged>, slot: number): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (kindOf(body.flags) === Kind.sphere) {
    clipBall(state, body.radius);
    return;
  }
  clipSurface(state, solidOf(body.size, kindOf(body.flags), body.data));
  const factor = Core.$.materials[slot].volume / std.max(state.$.wholeVolume, TINY);
  state.$.volume = scaledMoments(state.$.volume, factor, d.f32(1));
  state.$.waterplane = scaledMoments(state.$.waterplane, factor, d.f32(1));
}

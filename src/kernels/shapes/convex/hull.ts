/**
 * A convex hull. Its support point is the vertex p with the greatest p · v, among the few that its support map
 * lists for v. A ray is clipped by each face's plane (Ericson, "Real-Time Collision Detection", 5.3.8).
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import {
  edgeCount,
  faceCount,
  halfEdgeAlong,
  halfEdgeFrom,
  halfEdgeOf,
  planeOf,
  planesOf,
  ringOf,
  vertexOf,
} from '../storage/hulls.ts';
import { floatsAt } from '../storage/rows.ts';
import { furthestVertex } from '../storage/support-map.ts';
import { Convex, Edge, Feature, RayInterval, type Axes, type SolidDefinition } from './definition.ts';
import { behindPlane } from './ray-intervals.ts';
import { storedFaceCount, storedFaceNormal } from './shared.ts';

/** What the stored vertices are multiplied by. A box is the unit cube, which is stored at row 0, times its `size`. */
function scaleOf(shape: Convex): d.v3f {
  'use gpu';
  return std.select(d.vec3f(1), shape.size, shape.data === 0);
}

function support(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  return vertexOf(shape.data, furthestVertex(shape.data, direction));
}

function countEdges(shape: Convex): number {
  'use gpu';
  return edgeCount(shape.data);
}

function edge(shape: Convex, index: number): Edge {
  'use gpu';
  const half = halfEdgeOf(shape.data, halfEdgeAlong(shape.data, index));
  const twin = halfEdgeOf(shape.data, halfEdgeAlong(shape.data, index) + 1);
  return Edge({
    along: twin.start - half.start,
    left: planeOf(shape.data, half.face).xyz,
    right: planeOf(shape.data, twin.face).xyz,
  });
}

const axes: Axes = { faceCount: storedFaceCount, faceNormal: storedFaceNormal, edgeCount: countEdges, edge };

/** Its cursors are half-edges. */
export function faceFeature(shape: Convex, face: number): Feature {
  'use gpu';
  const ring = ringOf(shape.data, face);
  return Feature({ normal: storedFaceNormal(shape, face), corners: ring.count, first: ring.first });
}

/** The best aligned of the faces round the support point, so that it holds the deepest point. */
function facing(shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  const first = halfEdgeFrom(shape.data, furthestVertex(shape.data, direction));
  let best = d.u32(0);
  let alignment = d.f32(-2);
  let cursor = d.u32(first);
  const planes = planesOf(shape.data);
  for (let left = faceCount(shape.data); left > 0; left--) {
    const twin = halfEdgeOf(shape.data, cursor ^ 1);
    const cosine = std.dot(floatsAt(planes + twin.face).xyz, direction);
    best = std.select(best, twin.face, cosine > alignment);
    alignment = std.max(alignment, cosine);
    cursor = twin.next;
    if (cursor === first) break;
  }
  return faceFeature(shape, best);
}

function next(shape: Convex, _feature: Feature, cursor: number): number {
  'use gpu';
  return halfEdgeOf(shape.data, cursor).next;
}

function corner(shape: Convex, _feature: Feature, cursor: number, _direction: d.v3f): d.v3f {
  'use gpu';
  return halfEdgeOf(shape.data, cursor).start * scaleOf(shape);
}

function extents(_shape: Convex, halfAxes: d.m3x3f): d.v3f {
  'use gpu';
  return std.abs(halfAxes.columns[0]) + std.abs(halfAxes.columns[1]) + std.abs(halfAxes.columns[2]);
}

function ray(shape: Convex, origin: d.v3f, direction: d.v3f): RayInterval {
  'use gpu';
  let interval = RayInterval({ normal: d.vec3f(), enter: -FAR, leave: FAR / 2 });
  for (let face = d.u32(0); face < faceCount(shape.data); face++) {
    const plane = planeOf(shape.data, face);
    interval = behindPlane(interval, origin, direction, plane.xyz, plane.w * std.length(plane.xyz * scaleOf(shape)));
  }
  return interval;
}

function tangent(shape: Convex, point: d.v3f): d.v4f {
  'use gpu';
  let best = d.vec4f(0, 0, 0, -FAR);
  for (let face = d.u32(0); face < faceCount(shape.data); face++) {
    const plane = planeOf(shape.data, face);
    const height = std.dot(plane.xyz, point) - plane.w;
    best = std.select(best, d.vec4f(plane.xyz, height), height > best.w);
  }
  return best;
}

/** `size` has the half extents of a box around it. */
export const hull: SolidDefinition = {
  family: 'polytope',
  isRounded: false,
  fillsSize: false,
  support,
  features: { facing, next, corner },
  axes,
  extents,
  ray,
  tangent,
};

import { d, std } from 'typegpu';
import { cornerOf } from '../storage/triangles.ts';
import { Convex, Edge, Feature, type Axes, type ConvexDefinition } from './definition.ts';
import { bestFaceOf, nextInOrder, three } from './shared.ts';

function support(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  const reachA = std.dot(shape.triangle.a, direction);
  const reachB = std.dot(shape.triangle.b, direction);
  const better = std.select(shape.triangle.a, shape.triangle.b, reachB > reachA);
  return std.select(better, shape.triangle.c, std.dot(shape.triangle.c, direction) > std.max(reachA, reachB));
}

function two(_shape: Convex): number {
  'use gpu';
  return d.u32(2);
}

function sideNormal(shape: Convex, face: number): d.v3f {
  'use gpu';
  return shape.triangle.normal * (1 - 2 * d.f32(face));
}

function edge(shape: Convex, index: number): Edge {
  'use gpu';
  const along = cornerOf(shape.triangle, (index + 1) % 3) - cornerOf(shape.triangle, index);
  return Edge({ along, left: d.vec3f(), right: d.vec3f() });
}

const axes: Axes = { faceCount: two, faceNormal: sideNormal, edgeCount: three, edge };
const bestFace = bestFaceOf(axes);

function facing(shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  return Feature({ normal: sideNormal(shape, bestFace(shape, direction)), corners: 3, first: 0 });
}

function corner(shape: Convex, _feature: Feature, cursor: number, _direction: d.v3f): d.v3f {
  'use gpu';
  return cornerOf(shape.triangle, cursor);
}

/** One triangle of a mesh, in the mesh's frame. It has a face on each side. */
export const triangle: ConvexDefinition = {
  family: 'polytope',
  isRounded: false,
  support,
  features: { facing, next: nextInOrder, corner },
  axes,
};

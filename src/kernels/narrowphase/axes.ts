import { d, std } from 'typegpu';
import { FAR, Kind } from '../constants.ts';
import { isPolytope, type Convex } from '../geometry/convex.ts';
import { edgeCount, faceCount, halfEdgeOf, planeOf, vertexOf } from '../geometry/hulls.ts';
import { cornerOf, normalOf } from '../geometry/meshes.ts';
import { squared } from '../math/vector.ts';
import { overlapAlong, type Difference } from './difference.ts';

/** An edge's direction, and the normals of the faces beside it. Those are zero where any direction across it may do. */
const Edge = d.struct({ along: d.vec3f, left: d.vec3f, right: d.vec3f });
type Edge = d.Infer<typeof Edge>;

/** A curved shape stands in for its axes here, with the unit cube's faces. */
export function facesOf(shape: Convex): number {
  'use gpu';
  return std.select(faceCount(shape.data), d.u32(2), shape.kind === Kind.triangle);
}

export function faceNormal(shape: Convex, face: number): d.v3f {
  'use gpu';
  if (shape.kind === Kind.triangle) return normalOf(shape.data) * (1 - 2 * d.f32(face));
  return planeOf(shape.data, face).xyz;
}

function edgesOf(shape: Convex): number {
  'use gpu';
  return std.select(d.u32(3), edgeCount(shape.data), shape.kind === Kind.hull || shape.kind === Kind.box);
}

function edgeOf(shape: Convex, index: number): Edge {
  'use gpu';
  const edge = Edge();
  if (shape.kind === Kind.triangle) {
    edge.along = cornerOf(shape.data, (index + 1) % 3) - cornerOf(shape.data, index);
  } else if (isPolytope(shape.kind)) {
    const half = halfEdgeOf(shape.data, 2 * index);
    const twin = halfEdgeOf(shape.data, 2 * index + 1);
    edge.along = vertexOf(shape.data, twin.vertex) - vertexOf(shape.data, half.vertex);
    edge.left = planeOf(shape.data, half.face).xyz;
    edge.right = planeOf(shape.data, twin.face).xyz;
  } else {
    edge.along = std.select(d.vec3f(), d.vec3f(1), std.eq(d.vec3u(index), d.vec3u(0, 1, 2)));
  }
  return edge;
}

/** `best` is a direction with its overlap in w. `cone` is a direction with, in w, the least cosine to it allowed. */
function consider(difference: Difference, best: d.v4f, cone: d.v4f, n: d.v3f): d.v4f {
  'use gpu';
  let overlap = d.f32(FAR);
  if (std.dot(n, cone.xyz) >= cone.w) overlap = overlapAlong(difference, n);
  return std.select(best, d.vec4f(n, overlap), overlap < best.w);
}

/**
 * The separating axis test: of both shapes' face normals and the directions across an edge of each, the one in a cone
 * with the least overlap. Two edges count only if their arcs cross on the Gauss map. For polytopes this is the depth.
 */
export function bestAxis(difference: Difference, cone: d.v4f): d.v3f {
  'use gpu';
  const facesA = facesOf(difference.a);
  let best = d.vec4f(cone.xyz, FAR);
  for (let face = d.u32(0); face <= facesA + facesOf(difference.b); face++) {
    let n = cone.xyz;
    if (face > facesA) n = std.neg(faceNormal(difference.b, face - facesA - 1));
    else if (face > 0) n = difference.axes * faceNormal(difference.a, face - 1);
    best = consider(difference, best, cone, n);
  }
  for (let indexA = d.u32(0); indexA < edgesOf(difference.a); indexA++) {
    const local = edgeOf(difference.a, indexA);
    const along = std.normalize(difference.axes * local.along);
    const left = difference.axes * local.left;
    const right = difference.axes * local.right;
    for (let indexB = d.u32(0); indexB < edgesOf(difference.b); indexB++) {
      const edge = edgeOf(difference.b, indexB);
      const straddles = d.vec2f(
        std.dot(left, edge.along) * std.dot(right, edge.along),
        std.dot(edge.left, along) * std.dot(edge.right, along),
      );
      if (std.max(straddles.x, straddles.y) > 0) continue;
      const across = std.cross(along, edge.along);
      if (squared(across) <= 1e-10 * squared(edge.along)) continue;
      for (let sign = d.f32(-1); sign <= 1; sign += 2) {
        const n = std.normalize(across) * sign;
        if (std.min(std.dot(n, left + right), -std.dot(n, edge.left + edge.right)) >= 0)
          best = consider(difference, best, cone, n);
      }
    }
  }
  return best.xyz;
}

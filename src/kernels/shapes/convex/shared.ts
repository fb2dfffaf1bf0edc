/** Parts that several definitions have in common. */
import { d, std } from 'typegpu';
import { faceCount, planeOf } from '../storage/hulls.ts';
import { Convex, Edge, Feature, type Axes, type Features } from './definition.ts';

function noFeature(_shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  return Feature({ normal: direction, corners: 0, first: 0 });
}

/** For corners that are numbered from 0. */
export function nextInOrder(_shape: Convex, feature: Feature, cursor: number): number {
  'use gpu';
  return std.select(cursor + 1, d.u32(0), cursor + 1 === feature.corners);
}

export function centre(_shape: Convex, _direction: d.v3f): d.v3f {
  'use gpu';
  return d.vec3f();
}

function noCorner(_shape: Convex, _feature: Feature, _cursor: number, _direction: d.v3f): d.v3f {
  'use gpu';
  return d.vec3f();
}

export const NO_FEATURES: Features = { facing: noFeature, next: nextInOrder, corner: noCorner };

export function storedFaceCount(shape: Convex): number {
  'use gpu';
  return faceCount(shape.data);
}

export function storedFaceNormal(shape: Convex, face: number): d.v3f {
  'use gpu';
  return planeOf(shape.data, face).xyz;
}

export function three(_shape: Convex): number {
  'use gpu';
  return d.u32(3);
}

function ownAxis(_shape: Convex, index: number): Edge {
  'use gpu';
  const along = std.select(d.vec3f(), d.vec3f(1), std.eq(d.vec3u(index), d.vec3u(0, 1, 2)));
  return Edge({ along, left: d.vec3f(), right: d.vec3f() });
}

/** A curved shape's separating axes: its own three, as the unit cube's face normals and as edges. */
export const OWN_AXES: Axes = {
  faceCount: storedFaceCount,
  faceNormal: storedFaceNormal,
  edgeCount: three,
  edge: ownAxis,
};

/** Makes a function that finds the face whose normal is nearest to a direction. The first of equals wins. */
export function bestFaceOf({
  faceCount: count,
  faceNormal: normalAt,
}: Axes): (shape: Convex, direction: d.v3f) => number {
  return (shape, direction) => {
    'use gpu';
    let best = d.u32(0);
    let alignment = d.f32(-2);
    for (let face = d.u32(0); face < count(shape); face++) {
      const cosine = std.dot(normalAt(shape, face), direction);
      best = std.select(best, face, cosine > alignment);
      alignment = std.max(alignment, cosine);
    }
    return best;
  };
}

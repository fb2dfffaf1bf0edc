import type { Shape, Vector } from '../index.ts';

/** A shape as a standard one and a scale, so that shapes which differ only in size can be drawn as instances. */
export interface Unit {
  /** Equal for equal standard shapes. For a hull, compound or surface, it is the shape that was given. */
  readonly key: unknown;
  readonly shape: Shape;
  readonly scale: Vector;
}

/** A point has no size, so it is drawn with this radius in metres. */
const POINT_SIZE = 0.03;
const ONES = [1, 1, 1];
const SPHERE: Shape = { type: 'sphere', radius: 1 };
const BOX: Shape = { type: 'box', halfExtents: ONES };
const CYLINDER: Shape = { type: 'cylinder', radius: 1, halfHeight: 1 };

const all = (size: number): Vector => [size, size, size];

export function unitOf(shape: Shape): Unit {
  switch (shape.type) {
    case 'point':
      return { key: SPHERE, shape: SPHERE, scale: all(POINT_SIZE) };
    case 'sphere':
      return { key: SPHERE, shape: SPHERE, scale: all(shape.radius) };
    case 'ellipsoid':
      return { key: SPHERE, shape: SPHERE, scale: shape.radii };
    case 'box':
      return { key: BOX, shape: BOX, scale: shape.halfExtents };
    case 'cylinder':
      return { key: CYLINDER, shape: CYLINDER, scale: [shape.radius, shape.halfHeight, shape.radius] };
    case 'capsule': {
      const halfHeight = Math.fround(shape.halfHeight / shape.radius);
      return { key: halfHeight, shape: { type: 'capsule', radius: 1, halfHeight }, scale: all(shape.radius) };
    }
    default:
      return { key: shape, shape, scale: ONES };
  }
}

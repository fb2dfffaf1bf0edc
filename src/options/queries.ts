/** The options of queries: their types, then their schemas. */
import * as v from 'valibot';
import { direction, flag, id, list, mustBe, number, numberList, record, vector, whole } from '../input/schema.ts';
import { ANY, BITS } from '../input/values.ts';
import type { Quaternion, Shape, Vector } from '../shapes/core/shape.ts';
import { pose, singular, types, type BodyType } from './bodies.ts';
import { shape } from './shapes.ts';
import { isOrdered, type Bounds } from './world.ts';

/** A shape with a world transform, not attached to a body. */
export interface PlacedShape {
  readonly shape: Shape;
  /** In metres. Default `[0, 0, 0]`. */
  readonly position?: Vector;
  /** A quaternion `[x, y, z, w]`. Default: the identity. */
  readonly rotation?: Quaternion;
  /** In m/s. Only used to choose the normal when the centres of two points or spheres coincide. Default zero. */
  readonly velocity?: Vector;
}

/** Which bodies a query may find. By default, all but sensors. */
export interface Filter {
  /** The id of a body to skip. Default: none. */
  readonly ignore?: number;
  /** The body types to include. Default: all. */
  readonly types?: readonly BodyType[];
  /** Includes only bodies whose `group` shares a bit with this. Default: all bits. */
  readonly mask?: number;
  /** Whether to include sensors. Default false. */
  readonly sensors?: boolean;
}

export interface RayOptions extends Filter {
  /** In metres. Default: no limit. */
  readonly maxDistance?: number;
  /** Returns the first hit found instead of the closest, which is enough for a line of sight. Default false. */
  readonly anyHit?: boolean;
}

export interface Ray extends RayOptions {
  /** In world space, in metres. */
  readonly origin: Vector;
  /** Need not be normalised, but must not be zero. */
  readonly direction: Vector;
}

export interface Rays extends RayOptions {
  /** Three numbers per ray, in metres. */
  readonly origins: ArrayLike<number>;
  /** Three numbers per ray. They need not be normalised. */
  readonly directions: ArrayLike<number>;
  /** Per ray, the id of a body to skip, or 0 for none. Replaces `ignore`. */
  readonly ignores?: ArrayLike<number>;
}

/** Rays in GPU buffers of the world's device, with `COPY_SRC` usage. Three f32s per ray, with no padding. */
export interface DeviceRays extends Omit<Rays, 'origins' | 'directions'> {
  readonly count: number;
  readonly origins: GPUBuffer;
  readonly directions: GPUBuffer;
}

export interface ShapeCast extends Omit<PlacedShape, 'velocity'>, Filter {
  /** The direction of the sweep. Need not be normalised, but must not be zero. */
  readonly direction: Vector;
  /** In metres. Default: no limit. */
  readonly maxDistance?: number;
}

export type OverlapQuery = Filter &
  (
    | { readonly point: Vector }
    | { readonly box: { readonly min: Vector; readonly max: Vector } }
    | Omit<PlacedShape, 'velocity'>
  );

const placedShape = record({
  shape,
  position: singular.position,
  rotation: singular.rotation,
  velocity: singular.velocity,
});
export const namedPair = record({ a: placedShape, b: placedShape });
export const placedPairs = v.array(
  v.strictTuple([placedShape, placedShape], mustBe('a pair of shapes')),
  mustBe('a list'),
);
const maxDistance = v.optional(number({ min: 0, max: Infinity, words: 'a distance of 0 or more' }));
const filter = { ignore: v.optional(id), types, mask: v.optional(number(BITS)), sensors: flag };
const rayOptions = { maxDistance, anyHit: flag, ...filter };
const box = v.pipe(
  record({ min: vector, max: vector }),
  v.check((corners: Bounds) => isOrdered(corners), '.min must be below box.max on every axis'),
);

export const destinationOptions = record(pose);
export const rayQuery = record({ origin: vector, direction, ...rayOptions });
export const raysQuery = record({ origins: numberList(3, ANY), directions: v.unknown(), ignores: list, ...rayOptions });
export const deviceRays = record({
  count: whole(0, 2 ** 28),
  origins: v.unknown(),
  directions: v.unknown(),
  ignores: list,
  ...rayOptions,
});
export const shapeCast = record({ shape, ...pose, direction, maxDistance, ...filter });
export const namedDirection = record({ direction });

const overlaps = {
  point: record({ point: vector, ...filter }),
  box: record({ box, ...filter }),
  shape: record({ shape, ...pose, ...filter }),
};
export const overlapQuery = v.lazy(
  (query) => overlaps['point' in Object(query) ? 'point' : 'box' in Object(query) ? 'box' : 'shape'],
);

import type { Eventually } from '../eventually.ts';
import { InputError } from '../input-error.ts';
import type { Vector } from '../shapes/shape.ts';
import { check } from './input.ts';
import type { DeviceRays, OverlapQuery, PlacedShape, Ray, Rays, ShapeCast } from './options.ts';
import { collidePairs, type Collision } from './queries/collide.ts';
import {
  castRay,
  castRays,
  castRaysOnDevice,
  surfaceDistance,
  type DeviceHits,
  type Hit,
  type Hits,
} from './queries/rays.ts';
import { castShape, overlap } from './queries/shape-queries.ts';
import * as schemas from './validation.ts';
import { WorldCore, type Answer } from './world-core.ts';

/** A world's questions about shapes in space. */
export class WorldQueries<Direct extends boolean> extends WorldCore<Direct> {
  /** How two shapes meet. No body is added. */
  collide(a: PlacedShape, b: PlacedShape): Answer<Direct, Collision> {
    check('collide', schemas.namedPair, { a, b });
    return this.answer(
      collidePairs(
        this.live().queries,
        [[a, b]],
        (_, side) => `collide: ${'ab'[side]}`,
        ([only]) => only,
      ),
    );
  }

  collidePairs(pairs: readonly (readonly [PlacedShape, PlacedShape])[]): Answer<Direct, Collision[]> {
    check('collidePairs', schemas.placedPairs, pairs);
    return this.answer(
      collidePairs(
        this.live().queries,
        pairs,
        (pair, side) => `collidePairs: [${pair}][${side}]`,
        (all) => all,
      ),
    );
  }

  /** The nearest hit, or `null`. A ray that starts inside a solid body hits it at once. */
  castRay(ray: Ray): Answer<Direct, Hit | null> {
    check('castRay', schemas.ray, ray);
    return this.answer(castRay(this.flushed().queries, ray));
  }

  /** Arrays in `out` are reused. */
  castRays(rays: Rays, out?: Partial<Hits>): Answer<Direct, Hits>;
  /** From GPU buffers to GPU buffers. The results are sure to be there once the promise resolves. */
  castRays(rays: DeviceRays, out: DeviceHits): Promise<void>;
  castRays(rays: Rays | DeviceRays, out: Partial<Hits> | DeviceHits = {}): Eventually<Hits | void> {
    const isOnDevice = typeof rays?.origins === 'object' && 'usage' in Object(rays.origins);
    check('castRays', isOnDevice ? schemas.deviceRays : schemas.rays, rays);
    const { queries } = this.flushed();
    if (!isOnDevice) return this.answer(castRays(queries, rays as Rays, out as Partial<Hits>));
    if (this.backend !== 'gpu')
      throw new InputError('castRays: origins is a GPUBuffer, but this world runs on the CPU');
    return castRaysOnDevice(queries, rays as DeviceRays, out as DeviceHits);
  }

  /** What a shape first touches as it moves, without turning, along a direction; or `null`. */
  castShape(cast: ShapeCast): Answer<Direct, Hit | null> {
    check('castShape', schemas.shapeCast, cast);
    return this.answer(castShape(this.flushed().queries, cast));
  }

  /** The ids, in rising order, of the bodies that touch a point, a world-aligned box or a shape. */
  overlap(query: OverlapQuery): Answer<Direct, Uint32Array> {
    check('overlap', schemas.overlap, query);
    return this.answer(overlap(this.flushed().queries, query));
  }

  /** Metres from the body's position to its outermost surface along a world direction; 0 if it has none that way. */
  surfaceDistance(id: number, direction: Vector): Answer<Direct, number> {
    check('surfaceDistance', schemas.namedDirection, { direction });
    return this.answer(surfaceDistance(this.flushed().queries, this.slotOf('surfaceDistance', id)[0], direction));
  }
}

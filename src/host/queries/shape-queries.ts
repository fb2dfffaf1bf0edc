import type { Eventually } from '../../backends/eventually.ts';
import { Collision } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { byAxis, subtract, ZERO } from '../../math/algebra.ts';
import type { Filter, OverlapQuery, PlacedShape, ShapeCast } from '../../options/queries.ts';
import { isScenery } from '../../shapes/core/prepared.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import type { QueryContext, QueryParams } from './context.ts';
import { byDistance, probesOf, runProbes, type Probe, type ProbeResult } from './probes.ts';
import type { Hit } from './rays.ts';

/** Kernels treat a distance of 0 as an overlap test, so a cast uses at least this. */
const MIN_DISTANCE = 1e-30;

function movingProbes(context: QueryContext, where: string, placed: PlacedShape): Probe[] {
  const shape = context.bodies.geometry.shapeCache.prepare(`${where}: shape`, placed.shape);
  if (isScenery(shape))
    throw new InputError(`${where}: shape must be convex or a compound, not a ${placed.shape.type}`);
  return probesOf(shape, placed, ZERO);
}

function queryParamsOf({ ignore, types, mask, sensors }: Filter, maxDistance: number, direction?: Vector): QueryParams {
  return { ignore, types, mask, sensors, maxDistance, direction, firstOnly: direction !== undefined };
}

export function castShape(context: QueryContext, cast: ShapeCast): Eventually<Hit | null> {
  const maxDistance = Math.max(Math.min(cast.maxDistance ?? Infinity, 1e12), MIN_DISTANCE);
  const probes = movingProbes(context, 'castShape', cast);
  return runProbes(
    context,
    'castShape',
    queryParamsOf(cast, maxDistance, cast.direction),
    probes,
    'world',
    (results) => {
      let first: ProbeResult | undefined;
      for (let index = 0; index < results.count; index++) {
        if (results.float(index, Collision.distance) > (first?.distance ?? Math.fround(maxDistance))) continue;
        const result = results.at(index);
        if (!first || byDistance(result, first) < 0) first = result;
      }
      if (!first) return null;
      const { body, child, distance, pointB, normal } = first;
      return { body, child, distance, point: pointB, normal: subtract(ZERO, normal) } as Hit;
    },
  );
}

function placedShapeOf(query: OverlapQuery): PlacedShape {
  if ('shape' in query) return query;
  if ('point' in query) return { shape: { type: 'point' }, position: query.point };
  const { min, max } = query.box;
  const halfExtents = byAxis((axis) => (max[axis] - min[axis]) / 2);
  return { shape: { type: 'box', halfExtents }, position: byAxis((axis) => min[axis] + halfExtents[axis]) };
}

export function overlap(context: QueryContext, query: OverlapQuery): Eventually<Uint32Array> {
  const probes = movingProbes(context, 'overlap', placedShapeOf(query));
  return runProbes(context, 'overlap', queryParamsOf(query, 0), probes, 'world', (results) => {
    const found: number[] = [];
    for (let index = 0; index < results.count; index++)
      if (results.float(index, Collision.depth) >= 0) found.push(results.word(index, Collision.body));
    return new Uint32Array(found.length > 1 ? new Set(found.toSorted((p, q) => p - q)) : found);
  });
}

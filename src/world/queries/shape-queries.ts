import type { Eventually } from '../../backends/backend.ts';
import { InputError } from '../../input-error.ts';
import { Kind } from '../../kernels/constants.ts';
import { byAxis, subtract, ZERO } from '../../shapes/algebra.ts';
import type { OverlapQuery, PlacedShape, ShapeCast } from '../options.ts';
import type { QueryContext } from './context.ts';
import { askProbes, byArrival, probesOf, type Probe } from './probes.ts';
import type { Hit } from './rays.ts';

/** To a kernel, a distance of 0 means that nothing moves. */
const LEAST_DISTANCE = 1e-30;

function movingProbes(context: QueryContext, where: string, placed: PlacedShape): Probe[] {
  const shape = context.bodies.geometry.catalogue.prepare(`${where}: shape`, placed.shape);
  if (shape.kind === Kind.mesh)
    throw new InputError(`${where}: shape must be convex or a compound, not a ${placed.shape.type}`);
  return probesOf(shape, placed, ZERO);
}

export function castShape(context: QueryContext, cast: ShapeCast): Eventually<Hit | null> {
  const maxDistance = Math.max(Math.min(cast.maxDistance ?? Infinity, 1e12), LEAST_DISTANCE);
  return askProbes(
    context,
    'castShape',
    { ...cast, maxDistance },
    movingProbes(context, 'castShape', cast),
    'world',
    (answers) => {
      const [first] = answers.filter(({ distance }) => distance <= Math.fround(maxDistance)).toSorted(byArrival);
      if (!first) return null;
      const { body, child, distance, pointB, normal } = first;
      return { body, child, distance, point: [...pointB], normal: [...subtract(ZERO, normal)] };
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
  return askProbes(context, 'overlap', { ...query, maxDistance: 0 }, probes, 'world', (answers) =>
    Uint32Array.from(new Set(answers.filter(({ depth }) => depth >= 0).map(({ body }) => body))).toSorted(),
  );
}

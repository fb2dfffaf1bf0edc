import type { Job } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { InputError } from '../../input/error.ts';
import { ANY, checkNumbers } from '../../input/values.ts';
import { add, directionOf, scale, tripleAt, ZERO } from '../../math/algebra.ts';
import type { DeviceRays, Ray, RayOptions, Rays } from '../../options/queries.ts';
import { run } from '../../pipeline/commands.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import { copyFor } from '../core/gpu-buffers.ts';
import { slotOfId } from '../core/ids.ts';
import { isFar, writeLocation } from '../core/locations.ts';
import { checkOut } from '../core/out-arrays.ts';
import { Records } from '../core/records.ts';
import { jobOver } from '../core/slot-job.ts';
import type { QueryContext } from './context.ts';

export interface Hit {
  body: number;
  /** Which part of a compound or triangle of a mesh; otherwise 0. */
  child: number;
  /** In metres; 0 for a start that is inside the body. */
  distance: number;
  point: [number, number, number];
  /** Of the surface that was hit, on the side that it was hit from. */
  normal: [number, number, number];
}

/** A miss has the distance `Infinity`, and zeros elsewhere. */
export interface Hits {
  bodies: Uint32Array;
  children: Uint32Array;
  distances: Float32Array;
  normals: Float32Array;
}

/** Buffers with `COPY_DST` usage, which get what the arrays of `Hits` would. */
export type DeviceHits = { readonly [Field in keyof Hits]?: GPUBuffer };

/** In the order that the kernel writes them. */
const FIELDS = {
  bodies: { Type: Uint32Array, width: 1, start: 0 },
  children: { Type: Uint32Array, width: 1, start: 1 },
  distances: { Type: Float32Array, width: 1, start: 2 },
  normals: { Type: Float32Array, width: 3, start: 3 },
} as const;
const WORDS_PER_RAY = 6;
/** With its origin's remainder. */
const WORDS_PER_FAR_RAY = 9;

function needRemainders(origins: ArrayLike<number>): boolean {
  if (origins instanceof Float32Array) return false;
  for (let at = 0; at < origins.length; at += 3) if (isFar(origins, at)) return true;
  return false;
}

function rayJob(
  context: QueryContext,
  where: string,
  options: RayOptions & Pick<Rays, 'ignores'>,
  count: number,
  rays?: Uint8Array,
): Job {
  const { backend, bodies } = context;
  const { ignores } = options;
  const uploads: Record<string, Uint8Array> = rays ? { rays } : {};
  if (ignores) {
    if (ignores.length !== count)
      throw new InputError(`${where}: ignores must be a list of ${count} ids, not of ${ignores.length}`);
    for (let at = 0; at < count; at++)
      if (ignores[at] !== 0 && !bodies.ids.has(ignores[at])) bodies.ids.slotOf(where, ignores[at], `ignores[${at}] =`);
    backend.reserve('readSlots', count);
    uploads.readSlots = new Uint8Array(new Uint32Array(ignores).buffer);
  }
  const hasRemainders = rays?.length === 4 * WORDS_PER_FAR_RAY * count;
  backend.reserve('rays', (hasRemainders ? WORDS_PER_FAR_RAY : WORDS_PER_RAY) * count);
  backend.reserve('hits', WORDS_PER_RAY * count);
  const commands = [run('castRays', count, count)];
  // Spreading the options would take longer than the ray.
  const { ignore, types, mask, sensors, maxDistance, anyHit } = options;
  return context.job(where, { ignore, types, mask, sensors, maxDistance, anyHit, ignores, hasRemainders }, true, {
    uploads,
    commands,
  });
}

export function castRays(context: QueryContext, options: Rays, out: Partial<Hits>): Eventually<Hits> {
  const { origins, directions } = options;
  checkNumbers('castRays: directions', directions, origins.length, ANY);
  for (let at = 0; at < directions.length; at += 3) {
    if (Math.abs(directions[at]) + Math.abs(directions[at + 1]) + Math.abs(directions[at + 2]) > 1e-30) continue;
    throw new InputError(`castRays: directions[${at}], the direction of ray ${at / 3}, must not be zero`);
  }
  const count = origins.length / 3;
  checkOut('castRays', out, FIELDS, count);
  const hasRemainders = needRemainders(origins);
  const rays = new Float32Array((hasRemainders ? WORDS_PER_FAR_RAY : WORDS_PER_RAY) * count);
  if (hasRemainders) for (let at = 0; at < 3 * count; at += 3) writeLocation(rays, at, 6 * count + at, origins, at);
  else rays.set(origins);
  rays.set(directions, 3 * count);
  const decode = ({ buffer, byteOffset }: Float32Array): Hits => {
    for (const [field, { Type, width, start }] of Object.entries(FIELDS)) {
      const array = ((out as Record<string, Uint32Array | Float32Array>)[field] ??= new Type(width * count));
      array.set(new Type(buffer as ArrayBuffer, byteOffset + 4 * start * count, width * count));
    }
    return out as Hits;
  };
  const job = rayJob(context, 'castRays', options, count, new Uint8Array(rays.buffer));
  return context.backend.fetch(job, { buffer: 'hits', elements: WORDS_PER_RAY * count, decode });
}

/** Scratch space for one ray, then for its hit. Reuse is safe, as back ends copy uploads. */
const single = new Records(WORDS_PER_FAR_RAY);
const [nearBytes, farBytes] = [single.bytes(WORDS_PER_RAY), single.bytes()];

export function castRay(context: QueryContext, ray: Ray): Eventually<Hit | null> {
  const [origin, direction] = [tripleAt(ray.origin), directionOf(ray.direction)];
  writeLocation(single.floats, 0, WORDS_PER_RAY, origin);
  single.setVector(3, direction);
  const decode = (hit: Float32Array): Hit | null => {
    const distance = hit[FIELDS.distances.start];
    if (distance === Infinity) return null;
    single.floats.set(hit);
    return {
      body: single.words[FIELDS.bodies.start],
      child: single.words[FIELDS.children.start],
      distance,
      point: add(origin, scale(direction, distance)) as Hit['point'],
      normal: add(tripleAt(hit, FIELDS.normals.start), ZERO) as Hit['normal'],
    };
  };
  const job = rayJob(context, 'castRay', ray, 1, isFar(origin) ? farBytes : nearBytes);
  return context.backend.fetch(job, { buffer: 'hits', elements: WORDS_PER_RAY, decode });
}

export function castRaysOnDevice(context: QueryContext, options: DeviceRays, out: DeviceHits): Eventually<void> {
  const { count } = options;
  const copiesIn = (['origins', 'directions'] as const).map((name, at) =>
    copyFor(`castRays: ${name}`, options[name], 'COPY_SRC', 'rays', 3 * at * count, 3 * count),
  );
  const copiesOut = Object.entries(out).map(([name, outside]) => {
    if (!Object.hasOwn(FIELDS, name))
      throw new InputError(`castRays: out.${name} is not known; use ${Object.keys(FIELDS).join(', ')}`);
    const { start, width } = FIELDS[name as keyof Hits];
    return copyFor(`castRays: out.${name}`, outside, 'COPY_DST', 'hits', start * count, width * count);
  });
  return context.backend.fetch(
    { ...rayJob(context, 'castRays', options, count), copiesIn, copiesOut },
    { buffer: 'hits', elements: 0, decode: () => {} },
  );
}

export function surfaceDistance(context: QueryContext, slot: number, direction: Vector): Eventually<number> {
  const { backend, bodies } = context;
  const slots = Uint32Array.from(bodies.parts.idsOf(slot)?.map(slotOfId) ?? [slot]);
  backend.reserve('readings', slots.length);
  const job = jobOver(backend, 'measureSurface', slots);
  const decode = (distances: Float32Array): number => distances.reduce((most, distance) => Math.max(most, distance), 0);
  return backend.fetch(context.job('surfaceDistance', { direction }, slots[0] !== slot, job), {
    buffer: 'readings',
    elements: slots.length,
    decode,
  });
}

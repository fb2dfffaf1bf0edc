import * as v from 'valibot';
import type { Shape } from '../shapes/shape.ts';
import type { Build } from './build.ts';
import { InputError } from '../input-error.ts';
import { check, mustBe, record } from './input.ts';
import type { BodyOptions, BulkOptions, WorldOptions } from './options.ts';
import {
  emitterOptions,
  LIFETIME,
  particleOptions,
  type EmitterOptions,
  type ParticleOptions,
} from './particles/options.ts';
import type { Swarm } from './particles/particles.ts';
import type { ParticleStates } from './particles/reads.ts';
import type { BodyStates } from './reads.ts';
import { bodyOptions, bulkOptions, sceneOptions } from './validation.ts';

/** What a scene file holds. An entry of `bodies` with a `count` is a bulk add; one of `particles` with a `rate`, an emitter. */
export interface Scene {
  readonly version: 1;
  readonly world?: Omit<WorldOptions, 'device'>;
  readonly bodies?: readonly (BodyOptions | BulkOptions)[];
  readonly joints?: readonly never[];
  readonly particles?: readonly (ParticleOptions | EmitterOptions)[];
}

const none = v.optional(
  v.pipe(v.array(v.unknown(), mustBe('a list')), v.empty(' must be empty: this version has none')),
);

const sceneSchema = record({
  version: v.literal(1, mustBe('1')),
  world: v.optional(sceneOptions),
  bodies: v.optional(
    v.array(
      v.lazy((entry) => (isBulk(entry) ? bulkOptions : bodyOptions)),
      mustBe('a list'),
    ),
  ),
  joints: none,
  particles: v.optional(
    v.array(
      v.lazy((entry) => (isEmitter(entry) ? emitterOptions : particleOptions)),
      mustBe('a list'),
    ),
  ),
});

export function isBulk(entry: unknown): entry is BulkOptions {
  return (entry as BulkOptions | null)?.count !== undefined;
}

export function isEmitter(entry: unknown): entry is EmitterOptions {
  return (entry as EmitterOptions | null)?.rate !== undefined;
}

export function checkScene(scene: unknown): asserts scene is Scene {
  check('scene', sceneSchema, scene);
}

/** Reads a scene file: JSON, as text or as UTF-8 bytes. */
export function parseScene(file: string | Uint8Array): Scene {
  let scene: unknown;
  try {
    scene = JSON.parse(new TextDecoder().decode(typeof file === 'string' ? new TextEncoder().encode(file) : file));
  } catch (cause) {
    throw new InputError(`scene: the file is not valid JSON: ${(cause as Error).message}`, { cause });
  }
  checkScene(scene);
  return scene;
}

/** The shortest decimal that gives back the same f32. */
function short(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

/** A copy with arrays in place of typed arrays, which JSON cannot hold. */
function plainShape(shape: Shape): Shape {
  const plain = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value)
      ? Array.from(value as Float32Array, value instanceof Float32Array ? short : Number)
      : value;
  return JSON.parse(JSON.stringify(shape, plain));
}

export function sceneBody(
  { shape, type, density, mass, material }: Build,
  states: BodyStates,
  index: number,
): BodyOptions {
  const part = (values: Float32Array, width: number): number[] =>
    Array.from(values.subarray(width * index, width * (index + 1)), short);
  return {
    type,
    shape: plainShape(shape.source),
    position: part(states.positions, 3),
    rotation: part(states.rotations, 4),
    velocity: part(states.velocities, 3),
    angularVelocity: part(states.angularVelocities, 3),
    ...(mass === undefined ? { density } : { mass }),
    ...structuredClone(material),
  };
}

/** An emitter's living particles become an entry of their own, after it. */
export function sceneParticles(
  { emitter, reportHits }: Swarm,
  { count, positions, velocities, lifetimes }: ParticleStates,
): (ParticleOptions | EmitterOptions)[] {
  const living: ParticleOptions = {
    count,
    positions: Array.from(positions, short),
    velocities: Array.from(velocities, short),
    ...(lifetimes[0] < Infinity && {
      lifetimes: Array.from(lifetimes, (life) => Math.min(Math.max(short(life), LIFETIME.min), LIFETIME.max)),
    }),
    reportHits,
  };
  return emitter ? [structuredClone(emitter.options), ...(count > 0 ? [living] : [])] : [living];
}

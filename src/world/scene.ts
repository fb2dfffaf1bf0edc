import * as v from 'valibot';
import { InputError } from '../input-error.ts';
import { check, mustBe, record } from './input.ts';
import { sceneJoint, type JointOptions } from './joints/options.ts';
import type { BodyOptions, BulkOptions, WorldOptions } from './options.ts';
import { emitterOptions, particleOptions, type EmitterOptions, type ParticleOptions } from './particles/options.ts';
import { bodyOptions, bulkOptions, sceneOptions } from './validation.ts';

/** What a scene file holds. An entry of `bodies` with a `count` is a bulk add; one of `particles` with a `rate`, an emitter. */
export interface Scene {
  readonly version: 1;
  readonly world?: Omit<WorldOptions, 'device'>;
  readonly bodies?: readonly (BodyOptions | BulkOptions)[];
  /** Their `a` and `b` count bodies from 0, in the order of `bodies`. */
  readonly joints?: readonly JointOptions[];
  readonly particles?: readonly (ParticleOptions | EmitterOptions)[];
}

const sceneSchema = record({
  version: v.literal(1, mustBe('1')),
  world: v.optional(sceneOptions),
  bodies: v.optional(
    v.array(
      v.lazy((entry) => (isBulk(entry) ? bulkOptions : bodyOptions)),
      mustBe('a list'),
    ),
  ),
  joints: v.optional(v.array(sceneJoint, mustBe('a list'))),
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

import * as v from 'valibot';
import { InputError } from '../input/error.ts';
import { check, choice, mustBe, record } from '../input/schema.ts';
import { bodyOptions, bulkOptions, MAX_BODIES, type BodyOptions, type BulkOptions } from './bodies.ts';
import { sceneJoint, type JointOptions } from './joints.ts';
import { emitterOptions, particleOptions, type EmitterOptions, type ParticleOptions } from './particles.ts';
import { sceneVehicle, type VehicleOptions } from './vehicles.ts';
import { sceneOptions, type WorldOptions } from './world.ts';

/** The contents of a scene file. */
export interface Scene {
  /** The path of the JSON Schema, for editors. The engine ignores it. */
  readonly $schema?: string;
  /** `toScene` writes 2. See `migrateScene` for how 1 differs. */
  readonly version: 1 | 2;
  /** Default: the defaults of `createWorld`. */
  readonly world?: Omit<WorldOptions, 'device'>;
  /** An entry with a `count` adds many bodies, as `addBodies` does. */
  readonly bodies?: readonly (BodyOptions | BulkOptions)[];
  /** A joint's `a` and `b` are zero-based body indices, in the order that `bodies` adds them. A gear's `joints` are earlier ones of this list. */
  readonly joints?: readonly JointOptions[];
  /** A vehicle's `chassis` is a body's index too. */
  readonly vehicles?: readonly VehicleOptions[];
  /** An entry with a `rate` is an emitter. */
  readonly particles?: readonly (ParticleOptions | EmitterOptions)[];
}

export const sceneSchema = record({
  $schema: v.optional(v.string(mustBe('a text'))),
  version: v.picklist([1, 2], mustBe('1 or 2')),
  world: v.optional(sceneOptions),
  bodies: v.optional(
    v.array(
      choice([bodyOptions, bulkOptions], (entry) => (isBulk(entry) ? bulkOptions : bodyOptions)),
      mustBe('a list'),
    ),
  ),
  joints: v.optional(v.array(sceneJoint, mustBe('a list'))),
  vehicles: v.optional(v.array(sceneVehicle, mustBe('a list'))),
  particles: v.optional(
    v.array(
      choice([particleOptions, emitterOptions], (entry) => (isEmitter(entry) ? emitterOptions : particleOptions)),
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
  const count = (scene as Scene).bodies?.reduce((sum, entry) => sum + (isBulk(entry) ? entry.count : 1), 0) ?? 0;
  if (count > MAX_BODIES) throw new InputError(`scene: bodies has ${count} in all; the most is ${MAX_BODIES}`);
}

/** In version 1, a distance joint with no b and both anchors had `anchor` in the world and `anchorB` on a. */
export function migrateScene(scene: Scene): Scene {
  if (scene.version === 2) return scene;
  const joints = scene.joints?.map((joint) => {
    if (joint.type === 'gear') return joint;
    const { type, b, anchor, anchorB } = joint;
    const isSwapped = type === 'distance' && b === undefined && anchor && anchorB;
    return isSwapped ? { ...joint, anchor: anchorB, anchorB: anchor } : joint;
  });
  return { ...scene, version: 2, joints };
}

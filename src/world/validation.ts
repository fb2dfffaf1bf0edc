import * as v from 'valibot';
import { SLOT_BITS } from '../kernels/constants.ts';
import {
  AMOUNT,
  ANY,
  FRICTION,
  isList,
  LENGTH,
  mustBe,
  number,
  numbers,
  oneOf,
  record,
  SHARE,
  whole,
} from './input.ts';
import type { Bounds } from './options.ts';

export const MAX_BODIES = 2 ** SLOT_BITS;
const MAX_THREADS = 64;

export const vector = numbers(3, ANY);

const rotation = v.pipe(
  numbers(4, ANY),
  v.check((q) => q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] > 0, ' must not be the zero quaternion'),
);

const shape = v.variant(
  'type',
  [
    record({ type: v.literal('box'), halfExtents: numbers(3, LENGTH) }),
    record({ type: v.literal('sphere'), radius: number(LENGTH) }),
    record({ type: v.literal('ellipsoid'), radii: numbers(3, LENGTH) }),
    record({ type: v.literal('point') }),
  ],
  (issue) => mustBe(issue.expected === 'Object' ? 'an object' : 'one of point, sphere, box, ellipsoid')(issue),
);

const bodyType = oneOf(['dynamic', 'static', 'kinematic']);

const singular = {
  shape: v.optional(shape),
  type: v.optional(bodyType),
  position: v.optional(vector),
  rotation: v.optional(rotation),
  velocity: v.optional(vector),
  angularVelocity: v.optional(vector),
  density: v.optional(number(AMOUNT)),
  mass: v.optional(number(AMOUNT)),
  friction: v.optional(number(FRICTION)),
  restitution: v.optional(number(SHARE)),
};

/** Its length and numbers are checked where the count is known. */
const flat = v.optional(v.custom(isList, mustBe('a list of numbers')));

const plural = {
  shapes: v.optional(v.array(shape, mustBe('a list'))),
  types: v.optional(v.array(bodyType, mustBe('a list'))),
  positions: flat,
  rotations: flat,
  velocities: flat,
  angularVelocities: flat,
  densities: flat,
  masses: flat,
  frictions: flat,
  restitutions: flat,
};

export const bodyChanges = record(singular);
export const bodyOptions = record({ ...singular, shape });
export const bulkChanges = record({ ...singular, ...plural });
export const bulkOptions = record({ count: whole(0, MAX_BODIES), ...singular, ...plural });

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

const bounds = v.pipe(
  record({ min: vector, max: vector, restitution: v.optional(number(SHARE)) }),
  v.check(
    ({ min, max }: Bounds) => [0, 1, 2].every((axis) => min[axis] < max[axis]),
    '.min must be below bounds.max on every axis',
  ),
);

export const sceneOptions = record({
  backend: v.optional(oneOf(['auto', 'gpu', 'cpu'])),
  threads: v.optional(whole(1, MAX_THREADS)),
  gravity: v.optional(vector),
  timeStep: v.optional(number({ min: 1e-6, max: 1e6, words: 'a positive time, from 1e-6 to 1e6 seconds' })),
  sleep: v.optional(v.boolean(mustBe('true or false'))),
  bounds: v.optional(bounds),
});

const isDevice = (value: unknown): boolean => typeof (value as GPUDevice | null)?.createComputePipeline === 'function';

export const worldOptions = v.pipe(
  record({ ...sceneOptions.entries, device: v.optional(v.custom(isDevice, mustBe('a GPUDevice'))) }),
  v.forward(
    v.check(({ device, backend }) => !device || backend !== 'cpu', " cannot be given with backend 'cpu'"),
    ['device'],
  ),
);

export const stepCount = record({ count: whole(0, 1e9) });
export const duration = record({ seconds: number({ min: 0, max: 1e12, words: 'a finite time of 0 or more' }) });

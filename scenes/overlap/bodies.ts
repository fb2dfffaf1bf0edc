import type { BodyType, BulkOptions, Scene, Shape } from '../../src/index.ts';
import { IDENTITY, rotationOf, tripleAt, ZERO, type Rotation, type Triple } from '../../src/math/algebra.ts';

/** What decides where a body starts and what it collides with, with the defaults filled in. */
export interface SceneBody {
  readonly shape: Shape;
  readonly type: BodyType;
  readonly start: Triple;
  readonly rotation: Rotation;
  readonly group: number;
  readonly mask: number;
  readonly sensor: boolean;
  readonly enabled: boolean;
}

function bodyAt(entry: Omit<BulkOptions, 'count'>, at: number): SceneBody {
  return {
    shape: entry.shapes?.[at] ?? entry.shape!,
    type: entry.types?.[at] ?? entry.type ?? 'dynamic',
    start: entry.positions ? tripleAt(entry.positions, 3 * at) : tripleAt(entry.position ?? ZERO),
    rotation: rotationOf(
      [0, 1, 2, 3].map((part) => entry.rotations?.[4 * at + part] ?? (entry.rotation ?? IDENTITY)[part]),
    ),
    group: entry.groups?.[at] ?? entry.group ?? 1,
    mask: entry.masks?.[at] ?? entry.mask ?? ~0,
    sensor: entry.sensor ?? false,
    enabled: entry.enabled ?? true,
  };
}

/** One for each body, with bulk entries expanded. */
export function bodiesOf({ bodies = [] }: Scene): SceneBody[] {
  return bodies.flatMap((entry) =>
    Array.from({ length: (entry as Partial<BulkOptions>).count ?? 1 }, (_, at) => bodyAt(entry, at)),
  );
}

/** A collider's filter, and the index of its body. */
export interface Filter {
  readonly body: number;
  readonly group: number;
  readonly mask: number;
}

/** Makes the test of whether two solid colliders collide. One of them must be known to be dynamic. */
export function pairFilter(bodies: readonly SceneBody[], { joints = [] }: Scene): (a: Filter, b: Filter) => boolean {
  const keyOf = (a: number, b: number): number => Math.min(a, b) * bodies.length + Math.max(a, b);
  const jointed = new Set(joints.flatMap(({ a, b, collide }) => (b === undefined || collide ? [] : keyOf(a!, b))));
  return (a, b) =>
    a.body !== b.body && (a.group & b.mask) !== 0 && (b.group & a.mask) !== 0 && !jointed.has(keyOf(a.body, b.body));
}

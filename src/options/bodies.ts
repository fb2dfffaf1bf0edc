/** The options of bodies: their types, then their schemas. All are plain data, so scene files use them too. */
import * as v from 'valibot';
import { skippingRepeats } from '../input/fast-path.ts';
import { flag, list, mustBe, number, oneOf, record, rotation, vector, whole } from '../input/schema.ts';
import { AMOUNT, BITS } from '../input/values.ts';
import { SLOT_BITS } from '../kernels/core/constants.ts';
import type { Quaternion, Shape, Vector } from '../shapes/core/shape.ts';
import { masses, massSchemas, type Inertia } from './mass.ts';
import { COLUMNS, materialSchemas, type CombineRule } from './material.ts';
import { shape } from './shapes.ts';

export const MAX_BODIES = 1 << SLOT_BITS;

/** A kinematic body moves at the velocity given to it, and nothing pushes it. */
export type BodyType = 'dynamic' | 'static' | 'kinematic';

/** One flag for all three axes, or one each for x, y and z. */
export type Locks = boolean | readonly [boolean, boolean, boolean];

export interface Fluid {
  /** In kg/m³. Water has 1000. */
  readonly density: number;
  /** Multiplies all its resistance to motion. Default 1, which is like water. */
  readonly drag?: number;
  /** Its velocity, in m/s along the world's axes, besides that of its body. Default zero. */
  readonly flow?: Vector;
}

export interface BodyChanges {
  readonly shape?: Shape;
  /** Default `'dynamic'`. A static body ignores mass and velocity. */
  readonly type?: BodyType;
  /** The world position of the shape's origin, which need not be its centre of mass, in metres. Default `[0, 0, 0]`. */
  readonly position?: Vector;
  /** A quaternion `[x, y, z, w]`, which is normalised. Default: the identity. */
  readonly rotation?: Quaternion;
  /** The linear velocity of the centre of mass, in m/s. Default zero. */
  readonly velocity?: Vector;
  /** In rad/s, about the world axes. Default zero. A point shape does not rotate. */
  readonly angularVelocity?: Vector;
  /** In kg/m³. Default 1000. */
  readonly density?: number;
  /**
   * In kg. Overrides `density`. Default: density times volume, or 1 kg for a point shape. With `Infinity`, neither
   * gravity nor any other force changes its linear velocity. A scene, being JSON, spells that `"Infinity"`.
   */
  readonly mass?: number;
  /** In the shape's frame, in metres. Default, or `null`: the centroid. Moving it leaves the moments as they are. */
  readonly centerOfMass?: Vector | null;
  /** About the centre of mass. Default, or `null`: that of the shape, at uniform density. */
  readonly inertia?: Inertia | null;
  /** The Coulomb friction coefficient. Default 0.5. A contact uses the geometric mean of its two bodies' values. */
  readonly friction?: number;
  /** From 0 (no bounce) to 1 (elastic). Default 0. A contact uses the larger of its two bodies' values. */
  readonly restitution?: number;
  /** The friction coefficient of a contact that is not sliding. Default, or `null`: `friction`, which is also its least. */
  readonly staticFriction?: number | null;
  /** How a contact mixes its bodies' values. Of two rules, the earlier of average, min, max and multiply wins. */
  readonly frictionCombine?: CombineRule | null;
  readonly restitutionCombine?: CombineRule | null;
  /** Makes it a conveyor: friction acts as if its surface slid at this velocity, in m/s in the body's frame. */
  readonly surfaceVelocity?: Vector | null;
  /** A direction in the body's frame. It is solid only to what comes from that side. `null` makes it solid to all. */
  readonly oneWay?: Vector | null;
  /**
   * The maximum rolling friction torque divided by the normal force, in metres. Default 0. A contact uses the larger of
   * its two bodies' values.
   */
  readonly rollingResistance?: number;
  /** Like `rollingResistance`, but about the contact normal. In metres. Default 0. Has no effect without friction. */
  readonly spinningResistance?: number;
  /** The collision category bits (32), which the masks of bodies and queries are tested against. Default 1. */
  readonly group?: number;
  /** Two bodies collide if each one's `group` shares a bit with the other's `mask`. Default: all bits. */
  readonly mask?: number;
  /** The rate of exponential decay of the linear velocity, in 1/s. Default 0. */
  readonly linearDamping?: number;
  /** The rate of exponential decay of the angular velocity, in 1/s. Default 0. */
  readonly angularDamping?: number;
  /** Multiplies the gravity on this body. Default 1. */
  readonly gravityScale?: number;
  /** Stops a dynamic body from moving along the world axes. Default false. */
  readonly lockTranslation?: Locks;
  /** Stops a dynamic body from rotating about the world axes. Default false. */
  readonly lockRotation?: Locks;
  /** A sensor (trigger) has no collision response, and reports the bodies that enter and leave it. Default false. */
  readonly sensor?: boolean;
  /** Fills a sensor with a fluid, which buoys and drags the dynamic bodies in it. `null` empties it. */
  readonly fluid?: Fluid | null;
  /** Whether its contacts are reported as events. Default false. */
  readonly events?: boolean;
  /** Default true. A body that cannot sleep keeps its whole island awake. */
  readonly canSleep?: boolean;
  /** A disabled body keeps its id and state, but is left out of steps and queries. Default true. */
  readonly enabled?: boolean;
  /**
   * How particles bounce off it, each from 0 to 1. `bounce` scales their normal velocity (default: `restitution`), and
   * `drag` is the fraction of their tangential velocity that they lose (default 0).
   */
  readonly particles?: { readonly bounce?: number; readonly drag?: number };
}

export interface BodyOptions extends BodyChanges {
  readonly shape: Shape;
}

/**
 * A singular field applies to every body. A plural field has one value per body, in the same units, with vectors
 * flattened: `[x0, y0, z0, x1, ...]`.
 */
export interface BulkChanges extends BodyChanges {
  readonly shapes?: readonly Shape[];
  readonly types?: readonly BodyType[];
  readonly positions?: ArrayLike<number>;
  readonly rotations?: ArrayLike<number>;
  readonly velocities?: ArrayLike<number>;
  readonly angularVelocities?: ArrayLike<number>;
  readonly densities?: ArrayLike<number>;
  readonly masses?: ArrayLike<number>;
  readonly frictions?: ArrayLike<number>;
  readonly staticFrictions?: ArrayLike<number>;
  readonly restitutions?: ArrayLike<number>;
  readonly rollingResistances?: ArrayLike<number>;
  readonly spinningResistances?: ArrayLike<number>;
  readonly groups?: ArrayLike<number>;
  readonly masks?: ArrayLike<number>;
  readonly linearDampings?: ArrayLike<number>;
  readonly angularDampings?: ArrayLike<number>;
  readonly gravityScales?: ArrayLike<number>;
}

export interface BulkOptions extends BulkChanges {
  readonly count: number;
}

/** The target pose of a kinematic body, which it reaches at the end of the next step. */
export type Destination = Pick<BodyChanges, 'position' | 'rotation'>;

const bodyType = oneOf(['dynamic', 'static', 'kinematic']);

export const singular = {
  shape: v.optional(shape),
  type: v.optional(bodyType),
  position: v.optional(vector),
  rotation: v.optional(rotation),
  velocity: v.optional(vector),
  angularVelocity: v.optional(vector),
  density: v.optional(number(AMOUNT)),
  ...massSchemas,
  enabled: flag,
  ...materialSchemas,
};

export const types = v.optional(v.array(bodyType, mustBe('a list')));

const plural = {
  shapes: v.optional(skippingRepeats(v.array(shape, mustBe('a list')))),
  types,
  positions: list,
  rotations: list,
  velocities: list,
  angularVelocities: list,
  densities: list,
  masses,
  ...Object.fromEntries(Object.values(COLUMNS).map((field) => [field.plural, list])),
};

export const bodyChanges = record(singular);
export const bodyOptions = record({ ...singular, shape });
export const bulkChanges = record({ ...singular, ...plural });
export const bulkOptions = record({ count: whole(0, MAX_BODIES), ...singular, ...plural });
export const pose = { position: singular.position, rotation: singular.rotation };
export const namedGroup = record({ group: v.optional(number(BITS)) });

/** A body's material, filtering and motion options: all but its shape, mass and state. */
import * as v from 'valibot';
import { direction, flag, mustBe, number, oneOf, record, vector } from '../input/schema.ts';
import { AMOUNT, BITS, FRICTION, SHARE, type Limits } from '../input/values.ts';

const FACTOR: Limits = { min: -1e6, max: 1e6, words: 'a number within ±1e6' };
const DENSITY: Limits = { min: 0, max: 1e12, words: 'a density from 0 to 1e12' };

/** The numeric options. A bulk call takes one value per body under the `plural` name. `initial` is the default. */
export const NUMBERS = {
  friction: { plural: 'frictions', limits: FRICTION, initial: 0.5 },
  restitution: { plural: 'restitutions', limits: SHARE, initial: 0 },
  rollingResistance: { plural: 'rollingResistances', limits: FRICTION, initial: 0 },
  spinningResistance: { plural: 'spinningResistances', limits: FRICTION, initial: 0 },
  group: { plural: 'groups', limits: BITS, initial: 1 },
  mask: { plural: 'masks', limits: BITS, initial: 0xffffffff },
  linearDamping: { plural: 'linearDampings', limits: FRICTION, initial: 0 },
  angularDamping: { plural: 'angularDampings', limits: FRICTION, initial: 0 },
  gravityScale: { plural: 'gravityScales', limits: FACTOR, initial: 1 },
} as const satisfies Record<string, { plural: string; limits: Limits; initial: number }>;

/** Every option that has a plural form. */
export const COLUMNS = { ...NUMBERS, staticFriction: { plural: 'staticFrictions', limits: FRICTION } } as const;
export type ColumnName = keyof typeof COLUMNS;

/** In order of precedence. */
export const COMBINE_RULES = ['average', 'min', 'max', 'multiply'] as const;
export type CombineRule = (typeof COMBINE_RULES)[number];

const boolean = flag.wrapped;
const locks = v.union(
  [boolean, v.strictTuple([boolean, boolean, boolean])],
  mustBe('true, false, or a list of three of them'),
);

/** The options that are absent unless given. `null` removes one. */
export const OTHERS = {
  lockTranslation: locks,
  lockRotation: locks,
  sensor: boolean,
  events: boolean,
  canSleep: boolean,
  staticFriction: v.nullable(number(FRICTION)),
  frictionCombine: v.nullable(oneOf(COMBINE_RULES)),
  restitutionCombine: v.nullable(oneOf(COMBINE_RULES)),
  surfaceVelocity: v.nullable(vector),
  oneWay: v.nullable(direction),
  fluid: v.nullable(record({ density: number(DENSITY), drag: v.optional(number(FRICTION)), flow: v.optional(vector) })),
  particles: record({ bounce: v.optional(number(SHARE)), drag: v.optional(number(SHARE)) }),
};

export type NumberName = keyof typeof NUMBERS;

export const NUMBER_NAMES = Object.keys(NUMBERS) as NumberName[];

export const materialSchemas: v.ObjectEntries = Object.fromEntries([
  ...NUMBER_NAMES.map((name) => [name, v.optional(number(NUMBERS[name].limits))]),
  ...Object.entries(OTHERS).map(([name, schema]) => [name, v.optional(schema)]),
]);

const CHILD_NUMBERS = ['friction', 'restitution', 'rollingResistance', 'spinningResistance', 'group', 'mask'] as const;

const CHILD_FIELDS: Record<string, v.GenericSchema> = {
  ...Object.fromEntries(CHILD_NUMBERS.map((name) => [name, number(NUMBERS[name].limits)])),
  sensor: boolean,
  density: number(AMOUNT),
  staticFriction: OTHERS.staticFriction.wrapped,
  frictionCombine: OTHERS.frictionCombine.wrapped,
  restitutionCombine: OTHERS.restitutionCombine.wrapped,
  surfaceVelocity: vector,
  particles: OTHERS.particles,
};

const childFields = (wrap: (schema: v.GenericSchema) => v.GenericSchema): v.ObjectEntries =>
  Object.fromEntries(Object.entries(CHILD_FIELDS).map(([name, schema]) => [name, wrap(schema)]));

/** The options that a compound's child may have of its own, and changes to them. */
export const childSchemas = childFields((schema) => v.optional(schema));
export const childChangeSchemas = childFields((schema) => v.nullish(schema));

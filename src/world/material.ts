/** The options that say how a body behaves, apart from its shape, mass and state. Each is listed here once. */
import * as v from 'valibot';
import { Body, Edit, Material as Layout } from '../generated/layout.ts';
import { BITS, copyOf, FRICTION, number, record, SHARE, type Limits } from './input.ts';
import type { BodyChanges } from './options.ts';
import type { Records } from './records.ts';

/** Those that are numbers, and so can also be given for each body of a bulk call, under their plural. */
export const NUMBERS = {
  friction: { plural: 'frictions', limits: FRICTION, usual: 0.5 },
  restitution: { plural: 'restitutions', limits: SHARE, usual: 0 },
  rollingResistance: { plural: 'rollingResistances', limits: FRICTION, usual: 0 },
  spinningResistance: { plural: 'spinningResistances', limits: FRICTION, usual: 0 },
  group: { plural: 'groups', limits: BITS, usual: 1 },
} as const satisfies Record<string, { plural: string; limits: Limits; usual: number }>;

const OTHERS = {
  particles: record({ bounce: v.optional(number(SHARE)), drag: v.optional(number(SHARE)) }),
};

export type NumberName = keyof typeof NUMBERS;
export type Material = Readonly<Record<NumberName, number> & Pick<BodyChanges, keyof typeof OTHERS>>;

export const NUMBER_NAMES = Object.keys(NUMBERS) as NumberName[];

export const materialSchemas: v.ObjectEntries = Object.fromEntries([
  ...NUMBER_NAMES.map((name) => [name, v.optional(number(NUMBERS[name].limits))]),
  ...Object.entries(OTHERS).map(([name, schema]) => [name, v.optional(schema)]),
]);

export const USUAL_MATERIAL: Material = Object.fromEntries(
  NUMBER_NAMES.map((name) => [name, NUMBERS[name].usual]),
) as Record<NumberName, number>;

/** A copy of the material's options among these, or `undefined` if there are none. */
export function materialIn(options: BodyChanges): Partial<Material> | undefined {
  let found: Record<string, unknown> | undefined;
  for (const name in options) {
    const value = options[name as keyof BodyChanges];
    if (value !== undefined && name in materialSchemas) (found ??= {})[name] = copyOf(value);
  }
  return found;
}

/** Fills in the edit that starts at `at`. */
export function writeMaterial({ floats, words }: Records, at: number, material: Material, attraction: number): void {
  const body = at + Edit.body;
  floats[body + Body.friction] = material.friction;
  floats[body + Body.restitution] = material.restitution;
  floats[body + Body.resistance] = material.rollingResistance;
  floats[body + Body.resistance + 1] = material.spinningResistance;
  words[body + Body.group] = material.group;
  const rest = at + Edit.material;
  floats[rest + Layout.attraction] = attraction;
  floats[rest + Layout.bounce] = material.particles?.bounce ?? material.restitution;
  floats[rest + Layout.drag] = material.particles?.drag ?? 0;
}

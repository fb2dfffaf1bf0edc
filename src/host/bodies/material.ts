/** The options that say how a body behaves, apart from its shape, mass and state. Each is listed here once. */
import { Body, Edit, Material as Layout } from '../../generated/layout.ts';
import { copyOf } from '../../input/values.ts';
import { Combine, Trait } from '../../kernels/core/constants.ts';
import { rotate, tripleAt, ZERO, type Rotation } from '../../math/algebra.ts';
import type { BodyChanges, Locks } from '../../options/bodies.ts';
import {
  COMBINE_RULES,
  materialSchemas,
  NUMBER_NAMES,
  NUMBERS,
  OTHERS,
  type ColumnName,
  type CombineRule,
  type NumberName,
} from '../../options/material.ts';
import type { Records } from '../core/records.ts';

export type MaterialChanges = Pick<BodyChanges, NumberName | keyof typeof OTHERS>;
export type Material = Readonly<Record<NumberName, number>> & {
  readonly [Name in keyof typeof OTHERS]?: NonNullable<BodyChanges[Name]>;
};

export const DEFAULT_MATERIAL: Material = Object.fromEntries(
  NUMBER_NAMES.map((name) => [name, NUMBERS[name].initial]),
) as Record<NumberName, number>;

/** A copy of the material's options among these, or `undefined` if there are none. */
export function materialIn(options: BodyChanges): MaterialChanges | undefined {
  let found: Record<string, unknown> | undefined;
  for (const name in options) {
    const value = options[name as keyof BodyChanges];
    if (value !== undefined && name in materialSchemas) (found ??= {})[name] = copyOf(value);
  }
  return found;
}

/** A new material, without the options that the changes set to `null`. */
export function withChanges(
  old: Material,
  changes: MaterialChanges | undefined,
): Material & { -readonly [Name in ColumnName]?: number } {
  const material = { ...old, ...changes };
  for (const name in changes) if (changes[name as keyof Material] === null) delete material[name as keyof Material];
  return material as Material;
}

const bitOf = (rule: CombineRule | undefined): number => (rule ? 1 << COMBINE_RULES.indexOf(rule) : 0);

function bitsOf(given: Locks | undefined): number {
  return typeof given === 'object' ? Number(given[0]) + 2 * Number(given[1]) + 4 * Number(given[2]) : given ? 7 : 0;
}

export function traitsOf(material: Material): number {
  const isDamped = material.linearDamping > 0 || material.angularDamping > 0 || material.gravityScale !== 1;
  return (
    bitsOf(material.lockTranslation) |
    (bitsOf(material.lockRotation) << 3) |
    (isDamped ? Trait.damped : 0) |
    (material.sensor ? Trait.sensor | Trait.makesEvents : 0) |
    (material.events ? Trait.makesEvents : 0) |
    (material.canSleep === false ? Trait.neverSleeps : 0) |
    (bitOf(material.frictionCombine) << Combine.friction) |
    (bitOf(material.restitutionCombine) << Combine.restitution) |
    (material.staticFriction !== undefined || material.surfaceVelocity ? Trait.surface : 0) |
    (material.oneWay ? Trait.oneWay : 0) |
    (material.fluid ? Trait.fluid : 0)
  );
}

/** Whether two materials have the same collision filter: group, mask and sensor flag. */
export function hasSameFilter(first: Material, second: Material): boolean {
  return first.group === second.group && first.mask === second.mask && !first.sensor === !second.sensor;
}

/** Fills in the edit that starts at `at`. `toPrincipal` turns the shape's axes into those of the body's record. */
export function writeMaterial(
  records: Records,
  at: number,
  material: Material,
  attraction: number,
  toPrincipal: Rotation,
): void {
  const { floats, words } = records;
  const { surfaceVelocity } = material;
  const body = at + Edit.body;
  floats[body + Body.friction] = material.friction;
  floats[body + Body.restitution] = material.restitution;
  floats[body + Body.resistance] = material.rollingResistance;
  floats[body + Body.resistance + 1] = material.spinningResistance;
  words[body + Body.group] = material.group;
  words[body + Body.mask] = material.mask;
  words[body + Body.traits] = traitsOf(material);
  const rest = at + Edit.material;
  floats[rest + Layout.gravityScale] = material.gravityScale;
  floats[rest + Layout.damping] = material.linearDamping;
  floats[rest + Layout.damping + 1] = material.angularDamping;
  floats[rest + Layout.attraction] = attraction;
  floats[rest + Layout.bounce] = material.particles?.bounce ?? material.restitution;
  floats[rest + Layout.drag] = material.particles?.drag ?? 0;
  floats[rest + Layout.staticFriction] = Math.max(material.staticFriction ?? 0, material.friction);
  floats[rest + Layout.fluidDensity] = material.fluid?.density ?? 0;
  floats[rest + Layout.fluidDrag] = material.fluid?.drag ?? 1;
  records.setVector(rest + Layout.flow, material.fluid?.flow ?? ZERO);
  records.setVector(
    rest + Layout.surfaceVelocity,
    surfaceVelocity ? rotate(toPrincipal, tripleAt(surfaceVelocity)) : ZERO,
  );
}

/** Physics materials and collision filters, as a body's options. */
import type { CombineRule, CompoundChild } from '../index.ts';
import { InputError } from '../input/error.ts';
import { itemAt, PHYSICS, type Filter, type GltfFile } from './schema.ts';

type Surface = Omit<CompoundChild, 'shape'>;

const RULES: Record<string, CombineRule> = { average: 'average', minimum: 'min', maximum: 'max', multiply: 'multiply' };

export function materialOf(file: GltfFile, index: number | undefined): Surface {
  if (index === undefined) return {};
  const material = itemAt(file.extensions?.[PHYSICS]?.physicsMaterials, index, 'physicsMaterial');
  const {
    staticFriction = 0.6,
    dynamicFriction = 0.6,
    restitution = 0,
    frictionCombine,
    restitutionCombine,
  } = material;
  return {
    friction: dynamicFriction,
    restitution,
    ...(staticFriction > dynamicFriction && { staticFriction }),
    ...(frictionCombine && { frictionCombine: RULES[frictionCombine] }),
    ...(restitutionCombine && { restitutionCombine: RULES[restitutionCombine] }),
  };
}

/** What is in no system is refused by none. */
function accepts(
  { collideWithSystems, notCollideWithSystems = [] }: Filter,
  { collisionSystems = [] }: Filter,
): boolean {
  const isWithin = (systems: readonly string[]): boolean =>
    collisionSystems.every((system) => systems.includes(system));
  return (
    collisionSystems.length === 0 ||
    ((!collideWithSystems || isWithin(collideWithSystems)) && !isWithin(notCollideWithSystems))
  );
}

/** Filters that all others treat alike share a bit of `group`. The first bit is for what is in no system. */
export function filtersOf(file: GltfFile): (index: number | undefined) => Surface {
  const filters = file.extensions?.[PHYSICS]?.collisionFilters ?? [];
  const keyOf = (own: Filter): string => filters.map((other) => Number(accepts(other, own))).join('');
  const kinds = [...new Map([{}, ...filters].map((filter) => [keyOf(filter), filter]))];
  if (kinds.length > 32)
    throw new InputError(
      `glTF: its collisionFilters tell ${kinds.length} kinds of collider apart, and only 32 can be honoured`,
    );
  const surfaces = filters.map((own) => ({
    group: (1 << kinds.findIndex(([key]) => key === keyOf(own))) >>> 0,
    mask: kinds.reduce((mask, [, other], bit) => (accepts(own, other) ? mask : mask & ~(1 << bit)), -1) >>> 0,
  }));
  return (index) => (index === undefined ? {} : itemAt(surfaces, index, 'collisionFilter'));
}

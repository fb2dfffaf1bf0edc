import { Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { isScenery, type CentredShape, type PreparedShape } from '../../shapes/core/prepared.ts';
import { isSamePrimitive } from '../../shapes/registry.ts';
import type { MassScale } from '../core/masses.ts';
import { valueAt, type Columns } from './columns.ts';
import { centredShapeOf, massOf, momentsOf, type MassDefinition } from './mass.ts';
import { DEFAULT_MATERIAL, hasSameFilter, withChanges, type Material, type MaterialChanges } from './material.ts';

/** A body's shape, type, mass and material. The host keeps this; its pose and velocity live only in the back end. */
export interface BodyDefinition extends MassDefinition {
  /** `shape` as the body's records hold it. See `centredShapeOf`. */
  readonly centred: CentredShape;
  readonly material: Material;
}

const DEFAULTS: Omit<BodyDefinition, 'shape' | 'centred'> = {
  type: 'dynamic',
  density: 1000,
  mass: undefined,
  centerOfMass: undefined,
  inertia: undefined,
  material: DEFAULT_MATERIAL,
};

/** The mass that attracts others. A body that is not dynamic has one only if it was given one. */
export function attractingMassOf(definition: BodyDefinition): number {
  return definition.type === 'dynamic' ? massOf(definition) : (definition.mass ?? 0);
}

function hasValidMoments(definition: BodyDefinition, { least, greatestMoment }: MassScale): boolean {
  const isValid = (moment: number): boolean => moment >= least && (moment <= greatestMoment || moment === Infinity);
  return definition.type !== 'dynamic' || definition.shape.kind === Kind.point || momentsOf(definition).every(isValid);
}

/** An infinite mass is valid unless it would attract others. */
function hasValidMass(definition: BodyDefinition, { constant, least, heaviest }: MassScale): boolean {
  const mass = attractingMassOf(definition);
  if (constant === 0 && (definition.type !== 'dynamic' || mass === Infinity)) return true;
  return mass <= heaviest && (mass >= least || definition.type !== 'dynamic');
}

function massError(
  where: string,
  { mass, density }: BodyDefinition,
  columns: Columns,
  index: number,
  scale: MassScale,
): InputError {
  const [field, plural, value] =
    mass === undefined ? (['density', 'densities', density] as const) : (['mass', 'masses', mass] as const);
  const given = columns[field]?.stride ? `${plural}[${index}] = ${value}` : `${field} ${value}`;
  const [least, heaviest, moment] = [scale.least, scale.heaviest, scale.greatestMoment].map((limit) =>
    limit.toPrecision(2),
  );
  return new InputError(
    `${where}: ${given} must give a dynamic body a positive mass and inertia, from ${least} to ${heaviest} kg and ${moment} kg·m²`,
  );
}

/** The last definition made with each shape. Identical bodies share one, which saves memory and validation. */
const lastDefinition = new WeakMap<PreparedShape, { definition: BodyDefinition; scale: MassScale }>();

/** A one-entry cache, so that bodies given the same changes share one material object. */
let lastMaterial: { old: Material; changes: MaterialChanges; material: Material } | undefined;

function hasSameFields(first: Record<string, unknown>, second: Record<string, unknown>): boolean {
  for (const name in first) if (!Object.is(first[name], second[name])) return false;
  for (const name in second) if (!(name in first)) return false;
  return true;
}

function materialAt({ material: changes, materials }: Columns, index: number, old: Material): Material {
  if (materials.length > 0) {
    const material = withChanges(old, changes);
    for (const [name, values] of materials) material[name] = values[index];
    return material;
  }
  if (!changes) return old;
  if (lastMaterial?.old !== old || (lastMaterial.changes !== changes && !hasSameFields(lastMaterial.changes, changes)))
    lastMaterial = { old, changes, material: withChanges(old, changes) };
  lastMaterial.changes = changes;
  return lastMaterial.material;
}

function areEqual(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  return typeof first === 'object' && typeof second === 'object' && JSON.stringify(first) === JSON.stringify(second);
}

function hasSameDistribution(first: MassDefinition, second: MassDefinition): boolean {
  return areEqual(first.centerOfMass, second.centerOfMass) && areEqual(first.inertia, second.inertia);
}

/** `null` removes an option. */
const changed = <T>(old: T | undefined, given: T | null | undefined): T | undefined =>
  given === undefined ? old : (given ?? undefined);

function isSameDefinition(first: BodyDefinition | undefined, second: BodyDefinition): first is BodyDefinition {
  return (
    first?.shape === second.shape &&
    first.type === second.type &&
    first.density === second.density &&
    first.mass === second.mass &&
    hasSameDistribution(first, second) &&
    first.material === second.material
  );
}

/** A body's definition after the changes in `columns`. */
export function definitionAt(
  where: string,
  columns: Columns,
  index: number,
  scale: MassScale,
  old: BodyDefinition | undefined,
): BodyDefinition {
  const { shape, type, density, mass } = columns;
  const base: typeof DEFAULTS & { shape?: PreparedShape } = old ?? DEFAULTS;
  const prepared = valueAt(shape, index) ?? old!.shape;
  const definition = {
    shape: prepared,
    centred: old?.centred ?? prepared,
    type: valueAt(type, index) ?? base.type,
    density: valueAt(density, index) ?? base.density,
    mass: valueAt(mass, index) ?? (density ? undefined : base.mass),
    centerOfMass: changed(base.centerOfMass, columns.centerOfMass),
    inertia: changed(base.inertia, columns.inertia),
    material: materialAt(columns, index, base.material),
  };
  if (isSameDefinition(old, definition)) return old;
  const last = lastDefinition.get(definition.shape);
  if (last?.scale === scale && isSameDefinition(last.definition, definition)) return last.definition;
  if (definition.type === 'dynamic' && isScenery(definition.shape)) {
    const name = shape?.stride ? `shapes[${index}]` : 'shape';
    throw new InputError(
      `${where}: ${name} is a ${definition.shape.source.type}${definition.shape.children ? ' with a mesh' : ''}, which can be only static or kinematic; for a dynamic body, use a hull, or the compound of hulls that decompose from scree/decompose makes of it`,
    );
  }
  if (definition.material.fluid && !definition.material.sensor && !prepared.children?.hasSensors)
    throw new InputError(`${where}: fluid needs a sensor; add sensor: true`);
  const areMomentsValid = hasValidMoments(definition, scale);
  if (!areMomentsValid && definition.inertia)
    throw new InputError(
      `${where}: inertia.moments of a dynamic body must be from ${scale.least.toPrecision(2)} to ${scale.greatestMoment.toPrecision(2)} kg·m², or Infinity`,
    );
  if (!areMomentsValid || !hasValidMass(definition, scale)) throw massError(where, definition, columns, index, scale);
  if (base.shape !== prepared || needsRebuilding(old, definition))
    definition.centred = centredShapeOf(definition, definition.material.oneWay !== undefined);
  lastDefinition.set(definition.shape, { definition, scale });
  return definition;
}

/** Whether a change of definition invalidates the body's shape, mass or pairs. */
export function needsRebuilding(old: BodyDefinition | undefined, definition: BodyDefinition): boolean {
  if (old === definition) return false;
  return (
    !old ||
    (old.shape !== definition.shape && !isSamePrimitive(old.shape, definition.shape.source)) ||
    old.type !== definition.type ||
    massOf(old) !== massOf(definition) ||
    (definition.shape.children?.hasDensities === true && old.density !== definition.density) ||
    (old.type === 'static' && definition.shape.isEdited === true && old.mass !== definition.mass) ||
    !hasSameDistribution(old, definition) ||
    !areEqual(old.material.oneWay, definition.material.oneWay) ||
    !hasSameFilter(old.material, definition.material)
  );
}

/**
 * Whether the broad phase must pair a compound with bodies that its own filter would refuse. A static one always is,
 * since a child that changed this would make it find all its pairs again.
 */
export function isUnfiltered({ centred: { children }, type, material }: BodyDefinition): boolean {
  if (!children) return false;
  return type === 'static' || children.hasMasks || (children.hasSensors && (type !== 'dynamic' || !!material.sensor));
}

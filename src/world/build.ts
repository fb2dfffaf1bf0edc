import { InputError } from '../input-error.ts';
import { Kind } from '../kernels/constants.ts';
import type { PreparedShape } from '../shapes/prepared.ts';
import { valueAt, type Columns } from './columns.ts';
import type { MassScale } from './masses.ts';
import { USUAL_MATERIAL, type Material } from './material.ts';
import type { BodyType } from './options.ts';

/** What a body is made of. The host keeps this, while position and velocity live only in the back end. */
export interface Build {
  readonly shape: PreparedShape;
  readonly type: BodyType;
  readonly density: number;
  /** Overrides the density. */
  readonly mass: number | undefined;
  readonly material: Material;
}

const DEFAULTS: Omit<Build, 'shape'> = { type: 'dynamic', density: 1000, mass: undefined, material: USUAL_MATERIAL };

export function massOf({ shape, density, mass }: Build): number {
  return mass ?? (shape.kind === Kind.point ? 1 : density * shape.volume);
}

/** The mass that attracts others. A body that is not dynamic has one only if it was given one. */
export function attractingMassOf(build: Build): number {
  return build.type === 'dynamic' ? massOf(build) : (build.mass ?? 0);
}

function hasValidMass(build: Build, { constant, least, heaviest, greatestMoment }: MassScale): boolean {
  const mass = attractingMassOf(build);
  if (build.type !== 'dynamic') return constant === 0 || mass <= heaviest;
  const { kind, moments } = build.shape;
  const isValid = (moment: number): boolean => mass * moment >= least && mass * moment <= greatestMoment;
  return mass >= least && mass <= heaviest && (kind === Kind.point || moments.every(isValid));
}

function massError(
  where: string,
  { mass, density }: Build,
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

function materialAt({ material: changes, materials }: Columns, index: number, old: Material): Material {
  if (!changes && materials.length === 0) return old;
  const material = { ...old, ...changes };
  for (const [name, values] of materials) material[name] = values[index];
  return material;
}

/** Each body's build after the changes in `columns`. Bodies that are alike share one. */
export function buildsOf(
  where: string,
  columns: Columns,
  count: number,
  scale: MassScale,
  before: (index: number) => Build | undefined,
): Build[] {
  const { shape, type, density, mass } = columns;
  const isUniform = !(shape?.stride || type?.stride || density?.stride || mass?.stride || columns.materials.length);
  const keepsBuild = isUniform && !(shape || type || density || mass || columns.material);
  const builds: Build[] = [];
  for (let index = 0; index < count; index++) {
    const old = before(index);
    if (old && keepsBuild) {
      builds.push(old);
      continue;
    }
    if (index > 0 && isUniform && old === before(index - 1)) {
      builds.push(builds[index - 1]);
      continue;
    }
    const base = old ?? DEFAULTS;
    const build: Build = {
      shape: valueAt(shape, index) ?? old!.shape,
      type: valueAt(type, index) ?? base.type,
      density: valueAt(density, index) ?? base.density,
      mass: valueAt(mass, index) ?? (density ? undefined : base.mass),
      material: materialAt(columns, index, base.material),
    };
    if (build.type === 'dynamic' && build.shape.kind === Kind.mesh) {
      const name = shape?.stride ? `shapes[${index}]` : 'shape';
      throw new InputError(
        `${where}: ${name} is a ${build.shape.source.type}, which can be only static or kinematic; for a dynamic body, use a hull or a compound of hulls`,
      );
    }
    if (!hasValidMass(build, scale)) throw massError(where, build, columns, index, scale);
    builds.push(build);
  }
  return builds;
}

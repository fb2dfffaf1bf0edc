import { Kind } from '../kernels/constants.ts';
import type { PreparedShape } from '../shapes/prepared.ts';
import { valueAt, type Columns } from './columns.ts';
import { InputError } from '../input-error.ts';
import type { BodyType } from './options.ts';

/** What a body is made of. The host keeps this, while position and velocity live only in the back end. */
export interface Build {
  readonly shape: PreparedShape;
  readonly type: BodyType;
  readonly density: number;
  /** Overrides the density. */
  readonly mass: number | undefined;
  readonly friction: number;
  readonly restitution: number;
  readonly rollingResistance: number;
  readonly spinningResistance: number;
  readonly group: number;
}

const DEFAULTS: Omit<Build, 'shape'> = {
  type: 'dynamic',
  density: 1000,
  mass: undefined,
  friction: 0.5,
  restitution: 0,
  rollingResistance: 0,
  spinningResistance: 0,
  group: 1,
};

/** Kilograms, and kg·m², whose inverses an f32 can multiply without overflowing or vanishing. */
const MIN_MASS = 1e-24;
const MAX_MASS = 1e30;

export function massOf({ shape, density, mass }: Build): number {
  return mass ?? (shape.kind === Kind.point ? 1 : density * shape.volume);
}

function hasValidMass(build: Build): boolean {
  const mass = massOf(build);
  const { kind, moments } = build.shape;
  const isValid = (value: number): boolean => value >= MIN_MASS && value <= MAX_MASS;
  return (
    build.type !== 'dynamic' ||
    (isValid(mass) && (kind === Kind.point || moments.every((moment) => isValid(mass * moment))))
  );
}

function massError(where: string, { mass, density }: Build, columns: Columns, index: number): InputError {
  const [field, plural, value] =
    mass === undefined ? (['density', 'densities', density] as const) : (['mass', 'masses', mass] as const);
  const given = columns[field]?.stride ? `${plural}[${index}] = ${value}` : `${field} ${value}`;
  return new InputError(
    `${where}: ${given} must give a dynamic body a positive mass and inertia, from ${MIN_MASS} to ${MAX_MASS}`,
  );
}

/** Each body's build after the changes in `columns`. Bodies that are alike share one. */
export function buildsOf(
  where: string,
  columns: Columns,
  count: number,
  before: (index: number) => Build | undefined,
): Build[] {
  const { shape, type, density, mass, friction, restitution, rollingResistance, spinningResistance, group } = columns;
  const isUniform =
    count > 1 && Object.keys({ shape, ...DEFAULTS }).every((field) => !columns[field as keyof Build]?.stride);
  const builds: Build[] = [];
  for (let index = 0; index < count; index++) {
    const old = before(index);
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
      friction: valueAt(friction, index) ?? base.friction,
      restitution: valueAt(restitution, index) ?? base.restitution,
      rollingResistance: valueAt(rollingResistance, index) ?? base.rollingResistance,
      spinningResistance: valueAt(spinningResistance, index) ?? base.spinningResistance,
      group: valueAt(group, index) ?? base.group,
    };
    if (build.type === 'dynamic' && build.shape.kind === Kind.mesh) {
      const name = shape?.stride ? `shapes[${index}]` : 'shape';
      throw new InputError(
        `${where}: ${name} is a ${build.shape.source.type}, which can be only static or kinematic; for a dynamic body, use a hull or a compound of hulls`,
      );
    }
    if (!hasValidMass(build)) throw massError(where, build, columns, index);
    builds.push(build);
  }
  return builds;
}

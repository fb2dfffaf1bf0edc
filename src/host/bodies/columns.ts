import { InputError } from '../../input/error.ts';
import { AMOUNT, ANY, checkNumbers, copyOf, type Limits } from '../../input/values.ts';
import { square } from '../../math/portable.ts';
import type { BodyType, BulkChanges } from '../../options/bodies.ts';
import { fromJson, listFromJson, MASS, type Inertia } from '../../options/mass.ts';
import { COLUMNS, type ColumnName } from '../../options/material.ts';
import type { ShapeCache } from '../../shapes/cache.ts';
import type { PreparedShape } from '../../shapes/core/prepared.ts';
import type { Shape, Vector } from '../../shapes/core/shape.ts';
import { materialIn, type MaterialChanges } from './material.ts';

/** One field of several bodies. Body i's value starts at `i * stride`, so a stride of 0 gives all the same. */
export interface Column<T = number> {
  readonly values: ArrayLike<T>;
  readonly stride: number;
}

/** The options of any call that adds or changes bodies, singly or in bulk, in one form. */
export interface Columns {
  readonly shape?: Column<PreparedShape>;
  readonly type?: Column<BodyType>;
  readonly position?: Column;
  readonly rotation?: Column;
  readonly velocity?: Column;
  readonly angularVelocity?: Column;
  readonly density?: Column;
  readonly mass?: Column;
  readonly centerOfMass?: Vector | null;
  readonly inertia?: Inertia | null;
  readonly enabled?: boolean;
  /** Changes to every body's material, and those with a value for each. */
  readonly material?: MaterialChanges;
  readonly materials: readonly (readonly [ColumnName, ArrayLike<number>])[];
}

export function valueAt<T>(column: Column<T> | undefined, index: number): T | undefined {
  return column?.values[index * column.stride];
}

function prepareShapes(where: string, shapeCache: ShapeCache, shapes: readonly Shape[]): PreparedShape[] {
  const known = new Map<Shape, PreparedShape>();
  return shapes.map(
    (shape, at) =>
      known.get(shape) ?? known.set(shape, shapeCache.prepare(`${where}: shapes[${at}]`, shape)).get(shape)!,
  );
}

function checkRotations(where: string, rotations: ArrayLike<number>): void {
  for (let at = 0; at < rotations.length; at += 4) {
    if (square(rotations[at]) + square(rotations[at + 1]) + square(rotations[at + 2]) + square(rotations[at + 3]) > 0)
      continue;
    throw new InputError(`${where}: rotations[${at}], the rotation of body ${at / 4}, must not be the zero quaternion`);
  }
}

type ColumnMaker = <T>(
  one: T | ArrayLike<T> | undefined,
  many: ArrayLike<T> | undefined,
  name: string,
  width: number,
  limits?: Limits,
) => Column<T> | undefined;

/** Makes columns of singular or plural fields. `name` is the plural's. */
export function columnMaker(where: string, count: number): ColumnMaker {
  return <T>(
    one: T | ArrayLike<T> | undefined,
    many: ArrayLike<T> | undefined,
    name: string,
    width: number,
    limits?: Limits,
  ) => {
    if (!many) return one === undefined ? undefined : { values: (width > 1 ? one : [one]) as ArrayLike<T>, stride: 0 };
    if (one !== undefined) throw new InputError(`${where}: ${name} cannot be given together with its singular`);
    if (limits) checkNumbers(`${where}: ${name}`, many, count * width, limits);
    else if (many.length !== count)
      throw new InputError(`${where}: ${name} must be a list of ${count}, not of ${many.length}`);
    return { values: many, stride: width };
  };
}

const NAMES_BY_PLURAL = new Map(
  Object.entries(COLUMNS).map(([name, { plural }]) => [plural as string, name as ColumnName]),
);

function materialColumnsOf(options: BulkChanges, column: ColumnMaker): Columns['materials'] {
  const columns: [ColumnName, ArrayLike<number>][] = [];
  for (const given in options) {
    const name = NAMES_BY_PLURAL.get(given);
    if (!name) continue;
    const { plural, limits } = COLUMNS[name];
    if (options[plural])
      columns.push([name, column(options[name] ?? undefined, options[plural], plural, 1, limits)!.values]);
  }
  return columns;
}

/** Checks the plural fields against the count. The rest have passed their schema. */
export function columnsOf(where: string, shapeCache: ShapeCache, options: BulkChanges, count: number): Columns {
  const column = columnMaker(where, count);
  const columns = {
    shape: column(
      options.shape && shapeCache.prepare(`${where}: shape`, options.shape),
      options.shapes && prepareShapes(where, shapeCache, options.shapes),
      'shapes',
      1,
    ),
    type: column<BodyType>(options.type, options.types, 'types', 1),
    position: column(options.position, options.positions, 'positions', 3, ANY),
    rotation: column(options.rotation, options.rotations, 'rotations', 4, ANY),
    velocity: column(options.velocity, options.velocities, 'velocities', 3, ANY),
    angularVelocity: column(options.angularVelocity, options.angularVelocities, 'angularVelocities', 3, ANY),
    density: column(options.density, options.densities, 'densities', 1, AMOUNT),
    mass: column(fromJson(options.mass), listFromJson(options.masses), 'masses', 1, MASS) as Column | undefined,
    centerOfMass: copyOf(options.centerOfMass),
    inertia: options.inertia && copyOf({ ...options.inertia, moments: listFromJson(options.inertia.moments) }),
    enabled: options.enabled,
    material: materialIn(options),
    materials: materialColumnsOf(options, column),
  };
  if (options.rotations) checkRotations(where, options.rotations);
  return columns;
}

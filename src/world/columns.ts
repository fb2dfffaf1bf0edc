import type { Catalogue } from '../shapes/catalogue.ts';
import type { PreparedShape } from '../shapes/prepared.ts';
import type { Shape } from '../shapes/shape.ts';
import { InputError } from '../input-error.ts';
import { AMOUNT, ANY, BITS, checkNumbers, FRICTION, SHARE, type Limits } from './input.ts';
import type { BodyType, BulkChanges } from './options.ts';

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
  readonly friction?: Column;
  readonly restitution?: Column;
  readonly rollingResistance?: Column;
  readonly spinningResistance?: Column;
  readonly group?: Column;
}

export function valueAt<T>(column: Column<T> | undefined, index: number): T | undefined {
  return column?.values[index * column.stride];
}

function prepareShapes(where: string, catalogue: Catalogue, shapes: readonly Shape[]): PreparedShape[] {
  const prepared = new Map<Shape, PreparedShape>();
  return shapes.map((shape, at) => {
    if (!prepared.has(shape)) prepared.set(shape, catalogue.prepare(`${where}: shapes[${at}]`, shape));
    return prepared.get(shape)!;
  });
}

function checkRotations(where: string, rotations: ArrayLike<number>): void {
  for (let at = 0; at < rotations.length; at += 4) {
    if (rotations[at] ** 2 + rotations[at + 1] ** 2 + rotations[at + 2] ** 2 + rotations[at + 3] ** 2 > 0) continue;
    throw new InputError(`${where}: rotations[${at}], the rotation of body ${at / 4}, must not be the zero quaternion`);
  }
}

/** Checks the plural fields against the count. The rest have passed their schema. */
export function columnsOf(where: string, catalogue: Catalogue, options: BulkChanges, count: number): Columns {
  function column<T>(
    one: T | ArrayLike<T> | undefined,
    many: ArrayLike<T> | undefined,
    name: string,
    width: number,
    limits?: Limits,
  ): Column<T> | undefined {
    if (!many) return one === undefined ? undefined : { values: (width > 1 ? one : [one]) as ArrayLike<T>, stride: 0 };
    if (one !== undefined) throw new InputError(`${where}: ${name} cannot be given together with its singular`);
    if (limits) checkNumbers(`${where}: ${name}`, many, count * width, limits);
    else if (many.length !== count)
      throw new InputError(`${where}: ${name} must be a list of ${count}, not of ${many.length}`);
    return { values: many, stride: width };
  }
  const columns = {
    shape: column(
      options.shape && catalogue.prepare(`${where}: shape`, options.shape),
      options.shapes && prepareShapes(where, catalogue, options.shapes),
      'shapes',
      1,
    ),
    type: column<BodyType>(options.type, options.types, 'types', 1),
    position: column(options.position, options.positions, 'positions', 3, ANY),
    rotation: column(options.rotation, options.rotations, 'rotations', 4, ANY),
    velocity: column(options.velocity, options.velocities, 'velocities', 3, ANY),
    angularVelocity: column(options.angularVelocity, options.angularVelocities, 'angularVelocities', 3, ANY),
    density: column(options.density, options.densities, 'densities', 1, AMOUNT),
    mass: column(options.mass, options.masses, 'masses', 1, AMOUNT),
    friction: column(options.friction, options.frictions, 'frictions', 1, FRICTION),
    restitution: column(options.restitution, options.restitutions, 'restitutions', 1, SHARE),
    rollingResistance: column(options.rollingResistance, options.rollingResistances, 'rollingResistances', 1, FRICTION),
    spinningResistance: column(
      options.spinningResistance,
      options.spinningResistances,
      'spinningResistances',
      1,
      FRICTION,
    ),
    group: column(options.group, options.groups, 'groups', 1, BITS),
  };
  if (options.rotations) checkRotations(where, options.rotations);
  return columns;
}

import { Body, Frame, Kind } from '../../generated/layout.ts';
import { NONE } from '../../kernels/core/constants.ts';
import { directionOf, invert, rotate, ZERO, type Pose } from '../../math/algebra.ts';
import type { CentredShape } from '../../shapes/core/prepared.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import type { MassScale } from '../core/masses.ts';
import type { Records } from '../core/records.ts';
import type { BodyDefinition } from './definition.ts';
import { momentsOf, solverMassOf } from './mass.ts';

/** The fields of a `Body` record that describe its shape. */
export function writeShape(
  records: Records,
  at: number,
  shape: CentredShape,
  row: number,
  flags: number,
  child: number,
): void {
  records.words[at + Body.flags] = shape.kind | flags;
  records.setVector(at + Body.size, shape.size);
  records.floats[at + Body.radius] = shape.radius;
  records.words[at + Body.data] = row;
  records.words[at + Body.child] = child;
}

export function writeMass(records: Records, at: number, definition: BodyDefinition, scale: MassScale): void {
  const isDynamic = definition.type === 'dynamic';
  const moments = isDynamic ? momentsOf(definition) : ZERO;
  records.floats[at + Body.inverseMass] = isDynamic ? scale.unit / solverMassOf(definition, scale) : 0;
  for (let axis = 0; axis < 3; axis++)
    records.floats[at + Body.inverseInertia + axis] = moments[axis] && scale.unit / moments[axis];
}

/** A part has no mass. In place of its inertia it holds its body's one-way direction, if any, along its own axes. */
export function writeOneWay(records: Records, at: number, oneWay: Vector | undefined, part: Pose): void {
  records.floats[at + Body.inverseMass] = 0;
  records.setVector(at + Body.inverseInertia, oneWay ? rotate(invert(part).rotation, directionOf(oneWay)) : ZERO);
}

export function writeFrame(records: Records, at: number, { position, rotation }: Pose): void {
  records.setVector(at + Frame.position, position);
  records.setRotation(at + Frame.rotation, rotation);
}

/** `Body.child` for a shape that is not one of a compound's. */
export const wholeChildOf = ({ kind }: CentredShape): number => (kind === Kind.mesh ? NONE : 0);

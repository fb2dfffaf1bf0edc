/** A body's mass properties: its shape's, unless the user has set them. */
import { Kind } from '../../generated/layout.ts';
import { INFINITE_MASS, INFINITE_MASS_RATIO, SAME_FRAME_ROUNDING } from '../../kernels/core/tolerances.ts';
import {
  byAxis,
  compose,
  IDENTITY,
  invert,
  length,
  rotationOf,
  tripleAt,
  ZERO,
  type Pose,
  type Triple,
} from '../../math/algebra.ts';
import type { BodyType } from '../../options/bodies.ts';
import type { Inertia } from '../../options/mass.ts';
import { boundsOfChildren, childrenOf, massOfChildren } from '../../shapes/compound.ts';
import type { MassProperties } from '../../shapes/core/mass.ts';
import type { CentredShape, ChildTrie, PreparedShape } from '../../shapes/core/prepared.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import type { MassScale } from '../core/masses.ts';

export interface MassDefinition {
  readonly shape: PreparedShape;
  readonly type: BodyType;
  readonly density: number;
  /** Overrides the density. */
  readonly mass: number | undefined;
  readonly centerOfMass: Vector | undefined;
  readonly inertia: Inertia | undefined;
}

/** The last sum for each compound, which depends on the density of the children that have none of their own. */
const lastSums = new WeakMap<ChildTrie, { density: number; sum: MassProperties }>();

/** A compound's mass properties in the frame that it was described in, if its children differ in density. */
function weighedParts({ shape: { children }, density }: MassDefinition): MassProperties | undefined {
  if (!children?.hasDensities) return undefined;
  if (lastSums.get(children)?.density !== density)
    lastSums.set(children, { density, sum: massOfChildren(children, density) });
  return lastSums.get(children)!.sum;
}

export function massOf(definition: MassDefinition): number {
  const { shape, density, mass } = definition;
  return mass ?? weighedParts(definition)?.volume ?? (shape.kind === Kind.point ? 1 : density * shape.volume);
}

/** In kg·m². A point does not rotate, and has none. */
export function momentsOf(definition: MassDefinition): Triple {
  const { shape, inertia } = definition;
  if (shape.kind === Kind.point) return ZERO;
  const mass = massOf(definition);
  const { moments } = weighedParts(definition) ?? shape;
  return inertia ? tripleAt(inertia.moments) : byAxis((axis) => moments[axis] && mass * moments[axis]);
}

/** The centre of mass and principal axes, in the frame that the shape was described in. */
export function massFrameOf(definition: MassDefinition): Pose {
  const { shape, centerOfMass, inertia } = definition;
  const { position, rotation } = weighedParts(definition)?.frame ?? invert(shape.origin);
  return {
    position: centerOfMass ? tripleAt(centerOfMass) : position,
    rotation: inertia ? rotationOf(inertia.rotation ?? IDENTITY) : rotation,
  };
}

/**
 * The mass that the solver uses. A contact needs a finite effective mass, so a very large one stands in for infinity,
 * and integration discards what little it does to the velocity.
 */
export function solverMassOf(definition: MassDefinition, { unit }: MassScale): number {
  const mass = massOf(definition);
  if (mass < Infinity) return mass;
  const { radius } = definition.shape;
  const turningMass = Math.min(...momentsOf(definition)) / (radius * radius);
  return Math.min(INFINITE_MASS_RATIO * turningMass || Infinity, INFINITE_MASS * unit);
}

/** Every edit moves the centre of mass. So an edited static compound that attracts nothing takes the centre of its box. */
function recordFrameOf(definition: MassDefinition): Pose {
  const { children, isEdited } = definition.shape;
  if (!children || !isEdited || definition.type !== 'static' || definition.mass !== undefined)
    return massFrameOf(definition);
  return { position: byAxis((axis) => (children.min[axis] + children.max[axis]) / 2), rotation: IDENTITY };
}

/**
 * The shape about the body's centre of mass and principal axes. Kernels take a convex shape or a mesh to be centred on
 * its record, so one that is not becomes the only part of a compound. `needsParts` asks for that in any case.
 */
export function centredShapeOf(definition: MassDefinition, needsParts: boolean): CentredShape {
  const { shape, type, centerOfMass, inertia } = definition;
  const mayDiffer = shape.children ? shape.children.hasDensities || (shape.isEdited && type === 'static') : needsParts;
  if (!centerOfMass && !inertia && !mayDiffer) return shape;
  const origin = invert(recordFrameOf(definition));
  const shift = compose(origin, invert(shape.origin));
  const isSameFrame =
    length(shift.position) <= SAME_FRAME_ROUNDING * shape.radius &&
    length(tripleAt(shift.rotation)) <= SAME_FRAME_ROUNDING;
  if (isSameFrame && !needsParts) return shape;
  const children = childrenOf(shape);
  return { volume: shape.volume, kind: Kind.compound, origin, ...boundsOfChildren(children, origin), children };
}

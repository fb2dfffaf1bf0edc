/** Body definitions in their public form. */
import { copyOf } from '../../input/values.ts';
import type { BodyChanges, BodyType } from '../../options/bodies.ts';
import { toJson, type Inertia } from '../../options/mass.ts';
import type { PreparedShape } from '../../shapes/core/prepared.ts';
import type { Shape, Vector } from '../../shapes/core/shape.ts';
import type { BodyDefinition } from './definition.ts';
import { massFrameOf, massOf, momentsOf } from './mass.ts';
import type { Material } from './material.ts';

/** Options that would make a body like it. It has a `mass` if it was given one, and otherwise a `density`. */
export interface BodyDescription extends Material {
  readonly shape: Shape;
  readonly type: BodyType;
  readonly density?: number;
  readonly mass?: number;
  readonly centerOfMass?: Vector;
  readonly inertia?: Inertia;
}

/** In the frame of the body's shape. */
export interface MassProperties {
  mass: number;
  center: number[];
  /** In kg·m², about the principal axes, which `rotation` turns the shape's axes to. */
  moments: number[];
  rotation: number[];
}

/** Typed arrays cannot be frozen, so callers get copies that nothing else reads. */
const shapes = new WeakMap<PreparedShape, Shape>();
const descriptions = new WeakMap<BodyDefinition, BodyDescription>();

/** A definition's options, with `shape` in place of its own. */
export function optionsOf(definition: BodyDefinition, shape: Shape): BodyDescription {
  const { type, density, mass, centerOfMass, inertia, material } = definition;
  return {
    type,
    shape,
    ...(mass === undefined ? { density } : { mass }),
    ...copyOf({ centerOfMass, inertia, ...material }),
  };
}

/** The mass options that were given, in a form that JSON can hold. */
export function plainMassOf({ mass, centerOfMass, inertia }: BodyDefinition): BodyChanges {
  return copyOf({
    mass: mass && toJson(mass),
    centerOfMass,
    inertia: inertia && { ...inertia, moments: Array.from(inertia.moments, toJson) },
  });
}

export function descriptionOf(definition: BodyDefinition): BodyDescription {
  if (!shapes.has(definition.shape)) shapes.set(definition.shape, Object.freeze(copyOfShape(definition.shape)));
  if (!descriptions.has(definition))
    descriptions.set(definition, Object.freeze(optionsOf(definition, shapes.get(definition.shape)!)));
  return descriptions.get(definition)!;
}

function copyOfShape({ source, geometry, children }: PreparedShape): Shape {
  return geometry || children ? structuredClone(source) : copyOf(source);
}

export function massPropertiesOf(definition: BodyDefinition): MassProperties {
  const mass = massOf(definition);
  const { position, rotation } = massFrameOf(definition);
  return {
    mass,
    center: position.map((part) => part + 0),
    moments: [...momentsOf(definition)],
    rotation: rotation.map((part) => part + 0),
  };
}

/**
 * A compound's `scale`, passed down to its children. A child with rotation R gets the linear map S R. If that map's
 * columns are at right angles, it is a rotation after a scale along the child's own axes. Otherwise it is a shear.
 */
import { InputError } from '../input/error.ts';
import {
  AXES,
  cross,
  dot,
  IDENTITY,
  length,
  rotate,
  rotationOf,
  rotationToAxes,
  scale as multiply,
  unit,
  ZERO,
} from '../math/algebra.ts';
import { afterScale, apply, UNSCALED, type Linear } from './core/scale.ts';
import type { CompoundChild, Shape, Vector } from './core/shape.ts';
import { SCALE_TOLERANCE } from './core/tolerances.ts';
import { definitionFor } from './registry.ts';

/** The shape and rotation that a shape has under a map, or nothing if no shape is like that. */
function mapped(path: string, shape: Shape, map: Linear): CompoundChild | undefined {
  if (shape.type === 'compound') {
    const children = mappedChildren(path, shape.children, afterScale(map, shape.scale ?? UNSCALED));
    return { shape: { type: 'compound', children }, rotation: IDENTITY };
  }
  const definition = definitionFor(shape);
  const [x, y, z] = map.map(unit);
  if (Math.max(Math.abs(dot(x, y)), Math.abs(dot(y, z)), Math.abs(dot(z, x))) > SCALE_TOLERANCE)
    return definition.sheared?.(shape, map);
  // Any mirror is put along x, in which every primitive is symmetric.
  const sign = dot(x, cross(y, z)) < 0 ? -1 : 1;
  const scaled = definition.scaled?.(shape, [sign * length(map[0]), length(map[1]), length(map[2])]);
  return scaled && { shape: scaled, rotation: rotationToAxes(multiply(x, sign), y, z) };
}

/** `where` names the child's shape in errors. */
function mappedChild(where: string, child: CompoundChild, map: Linear): CompoundChild {
  const { shape, position = ZERO, rotation = IDENTITY } = child;
  const turned = AXES.map((axis) => apply(map, rotate(rotationOf(rotation), axis)));
  const result = mapped(where, shape, turned);
  if (!result)
    throw new InputError(
      `${where} cannot take its compound's scale, after which it would not be a ${shape.type}; use a uniform scale, or a hull with no rounding`,
    );
  return { ...child, ...result, position: apply(map, position) };
}

function mappedChildren(path: string, children: readonly CompoundChild[], map: Linear): CompoundChild[] {
  return children.map((child, at) => mappedChild(`${path}.children[${at}].shape`, child, map));
}

export function scaledChild(where: string, child: CompoundChild, scale: Vector): CompoundChild {
  return mappedChild(where, child, afterScale(AXES, scale));
}

/** Children that make the same solid with no scale. `path` names the compound in errors. */
export function scaledChildren(path: string, children: readonly CompoundChild[], scale: Vector): CompoundChild[] {
  return mappedChildren(path, children, afterScale(AXES, scale));
}

/** Prepares compounds: flattens them into parts, and sums their mass properties by the parallel axis theorem. */
import { Kind } from '../generated/layout.ts';
import { InputError } from '../input/error.ts';
import {
  add,
  byAxis,
  compose,
  IDENTITY_POSE,
  invert,
  length,
  scale,
  subtract,
  transformPoint,
  ZERO,
  type Pose,
} from '../math/algebra.ts';
import { boxOf, childIn, childrenIn, NUMBER_LIMIT, sumOfSolids, trieOf, turnedExtents } from './child-trie.ts';
import type { MassProperties } from './core/mass.ts';
import type { Child, ChildTrie, Part, Placement, PreparedShape } from './core/prepared.ts';
import type { ChildMaterial, CompoundChild, CompoundShape } from './core/shape.ts';

export const MAX_PARTS = 65_536;

/** A compound of more parts than this is bounded by its box, so that a change need not visit them all. */
const FEW_PARTS = 64;

const HOLLOW: MassProperties = { volume: 0, frame: IDENTITY_POSE, moments: ZERO };

/** A material, with whatever a child within it has of its own. */
export function inherit<Outer extends ChildMaterial | undefined>(outer: Outer, own: ChildMaterial | undefined): Outer {
  if (!own) return outer;
  const particles = outer?.particles && own.particles && { particles: { ...outer.particles, ...own.particles } };
  return { ...outer, ...own, ...particles };
}

/** A compound's parts, in order of number. Any other shape is its own only part. */
export function partsOf(shape: PreparedShape): readonly Omit<Part, 'box'>[] {
  if (!shape.children) return [{ shape, pose: invert(shape.origin), number: 0 }];
  return childrenIn(shape.children).flatMap(({ parts }) => parts);
}

/** The material that a body's child has of its own, where a query has named it. */
export function ownMaterialOf({ children }: PreparedShape, number: number): ChildMaterial | undefined {
  const child = childIn(children, number);
  return child?.parts.length === 1 ? child.parts[0].material : child?.material;
}

export function childOf({ shape, pose, material }: Placement, number: number): Child {
  const parts = partsOf(shape).map((part): Part => {
    const placed = compose(pose, part.pose);
    const box = boxOf(part.shape, placed);
    return { shape: part.shape, pose: placed, material: inherit(material, part.material), box, number };
  });
  return { shape, pose, material, number, parts };
}

/** A compound's children. Any other shape is its own child 0. */
export function childrenOf(shape: PreparedShape): ChildTrie {
  return shape.children ?? trieOf([childOf({ shape, pose: IDENTITY_POSE }, 0)]);
}

/** In the frame that they were described in, with their mass as `volume`. Where parts overlap, both count. */
export function massOfChildren({ own, shared }: ChildTrie, density: number): MassProperties {
  const sum = sumOfSolids([
    [own, 1],
    [shared, density],
  ]);
  return sum.volume > 0 ? sum.properties() : HOLLOW;
}

/** A box and a sphere that hold the children, about the frame in which theirs has the pose `origin`. */
export function boundsOfChildren(children: ChildTrie, origin: Pose): Pick<PreparedShape, 'size' | 'radius'> {
  const { min, max, partCount } = children;
  if (partCount > FEW_PARTS) {
    const centre = transformPoint(origin, scale(add(min, max), 1 / 2));
    const extents = turnedExtents(scale(subtract(max, min), 1 / 2), origin);
    const { position } = invert(origin);
    return {
      size: byAxis((axis) => Math.abs(centre[axis]) + extents[axis]),
      radius: length(byAxis((axis) => Math.max(max[axis] - position[axis], position[axis] - min[axis]))),
    };
  }
  const parts = childrenIn(children)
    .flatMap((child) => child.parts)
    .map(({ shape, pose }) => ({ shape, pose: compose(origin, pose) }));
  const boxes = parts.map(({ shape, pose }) => boxOf(shape, pose));
  return {
    size: byAxis((axis) => Math.max(...boxes.map((box) => Math.max(-box.min[axis], box.max[axis])))),
    radius: Math.max(...parts.map(({ shape, pose }) => length(pose.position) + shape.radius)),
  };
}

export function descriptionOfChild({ shape, pose, material }: Placement, number?: number): CompoundChild {
  return { shape: shape.source, ...pose, ...material, ...(number !== undefined && { number }) };
}

/**
 * Its description is made when it is first asked for. Its mass properties are at one density, and mean nothing if any
 * child has its own.
 */
export function compoundOf(
  path: string,
  children: ChildTrie,
  nextNumber: number,
  describe: () => CompoundShape,
  rest: Pick<PreparedShape, 'isEdited' | 'scale' | 'basis'>,
): PreparedShape {
  if (children.volume === 0 && !children.hasMesh) throw new InputError(`${path}children have no volume`);
  if (nextNumber > NUMBER_LIMIT) throw new InputError(`${path}children must have numbers below ${NUMBER_LIMIT}`);
  const { volume, frame, moments } = massOfChildren(children, 1);
  const origin = invert(frame);
  let source: CompoundShape | undefined;
  return {
    get source() {
      return (source ??= describe());
    },
    kind: Kind.compound,
    origin,
    ...boundsOfChildren(children, origin),
    volume,
    moments,
    children,
    nextNumber,
    ...rest,
  };
}

/** A child with no number gives one to each of its parts. */
export function prepareCompound(
  path: string,
  placements: readonly Placement[],
  { children: given, nextNumber }: CompoundShape,
): PreparedShape {
  const children: Child[] = [];
  let next = 0;
  placements.forEach((placement, at) => {
    const { number } = given[at];
    if (number !== undefined && number < next)
      throw new InputError(`${path}.children[${at}].number must be at least ${next}, to follow those before it`);
    const child = childOf(placement, number ?? next);
    if (number !== undefined || !placement.shape.children) children.push(child);
    else
      child.parts.forEach(({ shape, pose, material }, within) =>
        children.push(childOf({ shape, pose: compose(pose, shape.origin), material }, next + within)),
      );
    next = children.at(-1)!.number + 1;
  });
  if (nextNumber !== undefined && nextNumber < next)
    throw new InputError(`${path}.nextNumber must be at least ${next}, to follow the children's numbers`);
  const source: CompoundShape = {
    type: 'compound',
    children: placements.map((placement, at) => descriptionOfChild(placement, given[at].number)),
    ...(nextNumber !== undefined && { nextNumber }),
  };
  return compoundOf(`${path}.`, trieOf(children), nextNumber ?? next, () => source, {
    isEdited: nextNumber !== undefined,
  });
}

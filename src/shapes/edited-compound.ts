/** Compounds that differ from another by one child. They share the rest with it, and are not cached. */
import { InputError } from '../input/error.ts';
import type { Triple } from '../math/algebra.ts';
import type { ShapeCache } from './cache.ts';
import { childIn, childrenIn, withChild } from './child-trie.ts';
import { childOf, childrenOf, compoundOf, descriptionOfChild, MAX_PARTS } from './compound.ts';
import type { ChildTrie, PreparedShape } from './core/prepared.ts';
import { withinRange } from './core/scale.ts';
import type { CompoundChild, CompoundShape } from './core/shape.ts';
import { scaledChild } from './scaled-children.ts';

export const nextNumberOf = (shape: PreparedShape): number => shape.nextNumber ?? 1;

const unscaledOf = (shape: PreparedShape): PreparedShape => (shape.scale ? (shape.basis as PreparedShape) : shape);

/** A child as it was given, before any scale of its compound. */
export function describedChild(shape: PreparedShape, number: number): CompoundChild | undefined {
  const child = childIn(childrenOf(unscaledOf(shape)), number);
  return child && descriptionOfChild(child);
}

function describerOf(
  children: ChildTrie,
  nextNumber: number,
  scaling?: { scale: Triple; basis: PreparedShape },
): () => CompoundShape {
  if (scaling) return () => ({ ...(scaling.basis.source as CompoundShape), scale: scaling.scale });
  return () => ({
    type: 'compound',
    children: childrenIn(children).map((child) => descriptionOfChild(child, child.number)),
    nextNumber,
  });
}

/** The shape with this child, or with none, at a number. `where` names the call in errors. */
export function editedCompound(
  where: string,
  cache: ShapeCache,
  shape: PreparedShape,
  number: number,
  given: CompoundChild | undefined,
): PreparedShape {
  const scaling = shape.scale && {
    scale: shape.scale,
    basis: editedCompound(where, cache, unscaledOf(shape), number, given),
  };
  const scaled = given && scaling ? scaledChild(`${where}: shape`, given, scaling.scale) : given;
  const children = withChild(
    childrenOf(shape),
    number,
    scaled && childOf(cache.placementOf(`${where}: `, scaled), number),
  );
  if (!children) throw new InputError(`${where}: child ${number} is the body's only one; remove or disable the body`);
  if (children.partCount > MAX_PARTS)
    throw new InputError(`${where}: shape would give the body more than ${MAX_PARTS} convex parts`);
  const nextNumber = Math.max(nextNumberOf(shape), number + 1);
  const edited = compoundOf(`${where}: the body's `, children, nextNumber, describerOf(children, nextNumber, scaling), {
    isEdited: true,
    ...scaling,
  });
  return scaling ? withinRange(`${where}: the body's shape`, edited) : edited;
}

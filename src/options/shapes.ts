import * as v from 'valibot';
import { choice, mustBe, record, rotation, vector, whole } from '../input/schema.ts';
import { NUMBER_LIMIT } from '../shapes/child-trie.ts';
import { MAX_PARTS } from '../shapes/compound.ts';
import { scaleField } from '../shapes/core/scale.ts';
import { DEFINITIONS } from '../shapes/registry.ts';
import { childChangeSchemas, childSchemas } from './material.ts';

const MAX_NESTING = 16;

const SIMPLE = new Map<unknown, v.GenericSchema>(
  Object.entries(DEFINITIONS).map(([type, { fields }]) => [type, record({ type: v.literal(type), ...fields })]),
);

const TYPES = [...Object.keys(DEFINITIONS), 'compound'];
const unknownType = v.object({ type: v.never(mustBe(`one of ${TYPES.join(', ')}`)) }, (issue) =>
  issue.expected === 'Object' ? mustBe('an object')(issue) : ' is missing',
);

const tooManyParts = v.never(`.children have more than ${MAX_PARTS} convex parts in all`);

/** Counts a shape's leaves, stopping above `most`: nested compounds that share children can expand to billions. */
function partsIn(shape: unknown, depth: number, most: number): number {
  const children = (shape as { children?: unknown } | null)?.children;
  if (!Array.isArray(children) || depth > MAX_NESTING) return 1;
  let count = 0;
  for (let at = 0; at < children.length && count <= most; at++)
    count += partsIn(children[at]?.shape, depth + 1, most - count);
  return Math.max(count, 1);
}

const childPose = { position: v.optional(vector), rotation: v.optional(rotation) };
const childNumber = whole(0, NUMBER_LIMIT - 1);

/** The schema of a shape whose compounds nest at most `nesting` levels deep. */
function shapeSchema(nesting: number, isOutermost = false): v.GenericSchema {
  const children =
    nesting === 0
      ? v.never(` nest compounds more than ${MAX_NESTING} deep`)
      : v.pipe(
          v.array(
            record({
              shape: shapeSchema(nesting - 1),
              ...childPose,
              number: v.optional(childNumber),
              ...childSchemas,
            }),
            mustBe('a list'),
          ),
          v.nonEmpty(' must not be empty'),
        );
  const variants = new Map(SIMPLE).set(
    'compound',
    record({
      type: v.literal('compound'),
      children,
      scale: scaleField,
      nextNumber: v.optional(whole(1, NUMBER_LIMIT)),
    }),
  );
  return choice([...variants.values()], (shape) =>
    isOutermost && partsIn(shape, 0, MAX_PARTS) > MAX_PARTS
      ? tooManyParts
      : (variants.get((shape as { type?: unknown } | null)?.type) ?? unknownType),
  );
}

export const shape = shapeSchema(MAX_NESTING, true);

const childShape = shapeSchema(MAX_NESTING - 1, true);

export const childOptions = record({ shape: childShape, ...childPose, ...childSchemas });
export const childChanges = record({ shape: v.optional(childShape), ...childPose, ...childChangeSchemas });
export const namedChild = record({ child: childNumber });

import * as v from 'valibot';
import { ANY, flag, isList, LENGTH, mustBe, number, numberList, numbers, record, whole } from './input.ts';

const MAX_NESTING = 16;

export const vector = numbers(3, ANY);

export const rotation = v.pipe(
  numbers(4, ANY),
  v.check((q) => q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] > 0, ' must not be the zero quaternion'),
);

const span = number({ ...LENGTH, min: 0, words: 'a length from 0 to 1e9' });
const backfaceCulling = flag;
const [vectors, flatVectors] = [v.array(vector, mustBe('a list')), numberList(3, ANY)];
const points = v.lazy((list) => (isList(list) && typeof list[0] === 'object' ? vectors : flatVectors));

const FIELDS = {
  point: {},
  sphere: { radius: number(LENGTH) },
  box: { halfExtents: numbers(3, LENGTH) },
  ellipsoid: { radii: numbers(3, LENGTH) },
  capsule: { radius: number(LENGTH), halfHeight: span },
  cylinder: { radius: number(LENGTH), halfHeight: number(LENGTH) },
  hull: { points },
  mesh: { vertices: numberList(3, ANY), indices: v.optional(numberList(3, ANY)), backfaceCulling },
  quad: { halfExtents: numbers(2, LENGTH), range: v.optional(span), backfaceCulling },
  heightfield: {
    heights: numberList(1, ANY),
    rows: whole(2, 2 ** 24),
    columns: whole(2, 2 ** 24),
    scale: numbers(3, LENGTH),
  },
};

const TYPES = [...Object.keys(FIELDS), 'compound'];
const unknownType = v.object({ type: v.never(mustBe(`one of ${TYPES.join(', ')}`)) }, (issue) =>
  issue.expected === 'Object' ? mustBe('an object')(issue) : ' is missing',
);

/** Shapes that hold compounds up to this many deep. Looking the type up is much quicker than trying each variant. */
function shapeSchema(nesting: number): v.GenericSchema {
  const children =
    nesting === 0
      ? v.never(` nest compounds more than ${MAX_NESTING} deep`)
      : v.pipe(
          v.array(
            record({ shape: shapeSchema(nesting - 1), position: v.optional(vector), rotation: v.optional(rotation) }),
            mustBe('a list'),
          ),
          v.nonEmpty(' must not be empty'),
        );
  const variants = new Map<unknown, v.GenericSchema>(
    Object.entries({ ...FIELDS, compound: { children } }).map(([type, fields]) => [
      type,
      record({ type: v.literal(type), ...fields }),
    ]),
  );
  return v.lazy((shape) => variants.get((shape as { type?: unknown } | null)?.type) ?? unknownType);
}

export const shape = shapeSchema(MAX_NESTING);

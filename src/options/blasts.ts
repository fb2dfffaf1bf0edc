import * as v from 'valibot';
import { number, record, vector } from '../input/schema.ts';
import { BITS, LENGTH, LOAD } from '../input/values.ts';
import type { Vector } from '../shapes/core/shape.ts';

export interface Explosion {
  readonly position: Vector;
  /** The impulse falls in a straight line, to 0 at this many metres. */
  readonly radius: number;
  /** N·s for each m² that faces the blast. A negative one pulls. */
  readonly impulse: number;
  /** Only shapes in these groups are pushed. Default: all bits. */
  readonly mask?: number;
}

export const explosion = record({
  position: vector,
  radius: number(LENGTH),
  impulse: number(LOAD),
  mask: v.optional(number(BITS)),
});

import * as v from 'valibot';
import { list, number, record, vector } from '../input/schema.ts';
import { ANY, type Limits } from '../input/values.ts';
import type { Vector } from '../shapes/core/shape.ts';
import { types } from './bodies.ts';
import type { Filter } from './queries.ts';

export interface CharacterMove {
  /** The desired movement in this step, in metres. Include the fall: the controller applies no gravity. */
  readonly displacement: Vector;
  /** The highest step that the character climbs, in metres. Default 0.3. */
  readonly stepHeight?: number;
  /** The steepest slope that it can walk up and stand on, in radians. Default π/4. */
  readonly maxSlope?: number;
  /** How far it snaps down to the ground, in metres, unless it is moving up. Default 0.3. */
  readonly snapDistance?: number;
  /** The body types that block it. Default: all. If `'dynamic'` is left out, it pushes dynamic bodies aside. */
  readonly types?: Filter['types'];
  /**
   * The kilograms that it pushes, weighs and is knocked back with. With 0 it does none of these. Default: the body's
   * `mass` if it was given one, and otherwise 70.
   */
  readonly mass?: number;
  /** Metres by which its top is lowered. It rises again only where there is room. For a capsule, a cylinder or a box. Default 0. */
  readonly crouch?: number;
}

/** A singular field applies to every character. A plural one has a value for each, with vectors flattened. */
export interface CharacterMoves extends Partial<CharacterMove> {
  readonly displacements?: ArrayLike<number>;
  readonly masses?: ArrayLike<number>;
  readonly crouches?: ArrayLike<number>;
}

export const HEIGHT: Limits = { ...ANY, min: 0, words: 'a length of 0 or more' };
export const CHARACTER_MASS: Limits = { ...ANY, min: 0, words: 'a mass from 0 to 1e12' };

const height = v.optional(number(HEIGHT));
const options = {
  stepHeight: height,
  maxSlope: v.optional(number({ min: 0, max: 1.5, words: 'an angle from 0 to 1.5' })),
  snapDistance: height,
  types,
  mass: v.optional(number(CHARACTER_MASS)),
  crouch: height,
};

export const characterMove = record({ displacement: vector, ...options });
export const characterMoves = record({
  displacement: v.optional(vector),
  displacements: list,
  ...options,
  masses: list,
  crouches: list,
});

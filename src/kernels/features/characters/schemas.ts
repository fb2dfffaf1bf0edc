import { d } from 'typegpu';
import { Location } from '../../core/schemas.ts';
import { MAX_OBSTACLES } from './constants.ts';

/** The options of one move. */
export const Move = d.struct({
  displacement: d.vec3f,
  /** The body's. It is 0 in a free record. */
  id: d.u32,
  stepHeight: d.f32,
  /** Of the steepest walkable slope. */
  minCosine: d.f32,
  snapDistance: d.f32,
  mass: d.f32,
  /** The flags of the types of body that stop it. */
  types: d.u32,
  crouch: d.f32,
  /** Of its record. */
  index: d.u32,
  actions: d.u32,
});

/** A place where a character has met a body. The point is from `Character.origin`, and the normal leaves the body. */
export const Obstacle = d.struct({ point: d.vec3f, id: d.u32, normal: d.vec3f, child: d.u32 });
export type Obstacle = d.Infer<typeof Obstacle>;

export const Character = d.struct({
  asked: Move,
  /** The level velocity that blows have given it. */
  drift: d.vec3f,
  state: d.u32,
  /** The translation that it has found, and the angle by which the ground turns it. */
  offset: d.vec3f,
  turn: d.f32,
  groundVelocity: d.vec3f,
  /** Metres by which its top is lowered. */
  crouched: d.f32,
  /** The id of a one-sided mesh that it is passing through from behind, or 0. */
  passing: d.u32,
  /** The id of the dynamic body that it last bore on, with what force, and that body's upward speed there. */
  bearer: d.u32,
  weight: d.f32,
  bearerSpeed: d.f32,
  /** Its centre when the move began. */
  origin: Location,
  /** The id is 0 if there is none. `groundPart` is the slot of its shape. */
  ground: Obstacle,
  groundPart: d.u32,
  obstacleCount: d.u32,
  obstacles: d.arrayOf(Obstacle, MAX_OBSTACLES),
});

export const CharacterReport = d.struct({ position: Location, character: Character });

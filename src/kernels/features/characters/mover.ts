/** One character's state while it finds its move. Positions are from where its centre began. */
import { d, std } from 'typegpu';
import { hasFlag, slotOfId } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { directionOr } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { Probe } from '../../queries/shape-walk.ts';
import { Sweep } from '../../queries/sweep.ts';
import { Characters } from './state.ts';

/** The casts of a move, in order. `walk` and `stride` slide along what they hit, and so do `fall` and `carry`. */
export const Phase = {
  /** No cast: it measures what is around it. */
  overlap: 0,
  stand: 1,
  probe: 2,
  walk: 3,
  /** The walk again, from a step's height. */
  lift: 4,
  stride: 5,
  drop: 6,
  /** The fall and the snap as one cast, which is enough if it meets ground. */
  settle: 7,
  fall: 8,
  snap: 9,
  carry: 10,
  done: 11,
} as const;

/** `slot` is `NONE` for a miss. `free` is how far the character can go toward it, or for an overlap, the gap. */
export const Hit = d.struct({
  point: d.vec3f,
  slot: d.u32,
  normal: d.vec3f,
  child: d.u32,
  free: d.f32,
  rank: d.f32,
  isGround: d.bool,
});
export type Hit = d.Infer<typeof Hit>;

export const Mover = d.struct({
  sweep: Sweep,
  probe: Probe,
  index: d.u32,
  slot: d.u32,
  /** The slot of its shape that is being cast, where that is, and the last one found by a search. */
  part: d.u32,
  partOffset: d.vec3f,
  nextPart: d.u32,
  up: d.vec3f,
  /** How much taller its shape is taken to be than its record says. */
  growth: d.f32,
  phase: d.u32,
  round: d.u32,
  position: d.vec3f,
  /** What is left of this phase's motion, and all of it. */
  motion: d.vec3f,
  wanted: d.vec3f,
  hit: Hit,
  startGround: Hit,
  /** The level walk: where it began and ended, whether it was blocked, and its count of obstacles. */
  walkStart: d.vec3f,
  walkEnd: d.vec3f,
  isBlocked: d.bool,
  walkObstacles: d.u32,
  /** The one-sided body that it is part way through, or `NONE`; and how low that cuts it, along that body's solid side. */
  crossed: d.u32,
  crossing: d.f32,
  isPassing: d.bool,
  /** The change of velocity from the hardest blow. */
  knock: d.vec3f,
});
export type Mover = d.Infer<typeof Mover>;

/** Whether a record is in this state, and its body is still there to be moved. */
export function isInState(index: number, state: number): boolean {
  'use gpu';
  const character = Characters.$.characters[index];
  if (character.state !== d.u32(state) || character.asked.id === 0) return false;
  const body = Core.$.bodies[slotOfId(character.asked.id)];
  return body.id === character.asked.id && hasFlag(body.flags, Flag.kinematic);
}

export function upward(): d.v3f {
  'use gpu';
  return directionOr(std.neg(Core.$.params.gravity), d.vec3f(0, 1, 0));
}

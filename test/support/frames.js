import { about, add, cross, dot, rotate, scale, unrotate } from './maths.js';

export const UPRIGHT = [0, 0, 0, 1];
export const TURNED = about([1, 2, -0.7], 2.1);

/** The rotation `first`, then `second`. */
export function compose(second, first) {
  const [p, q] = [second, first].map((each) => each.slice(0, 3));
  return [...add(add(scale(q, second[3]), scale(p, first[3])), cross(p, q)), second[3] * first[3] - dot(p, q)];
}

/** A body's options, in a scene that is turned as a whole. */
export function turnBody(
  turn,
  { position = [0, 0, 0], rotation = UPRIGHT, velocity = [0, 0, 0], angularVelocity = [0, 0, 0], ...rest },
) {
  return {
    ...rest,
    position: rotate(turn, position),
    rotation: compose(turn, rotation),
    velocity: rotate(turn, velocity),
    angularVelocity: rotate(turn, angularVelocity),
  };
}

/** A state from a scene that was turned, as if it had not been. */
export function unturnState(turn, { position, rotation, velocity, spin }) {
  return {
    position: unrotate(turn, position),
    rotation: compose([...scale(turn.slice(0, 3), -1), turn[3]], rotation),
    velocity: unrotate(turn, velocity),
    spin: unrotate(turn, spin),
  };
}

/** Double-precision maths for oracles. It shares nothing with the engine. */
import assert from 'node:assert';

export const add = (a, b) => a.map((x, k) => x + b[k]);
export const sub = (a, b) => a.map((x, k) => x - b[k]);
export const scale = (a, s) => a.map((x) => x * s);
export const times = (a, b) => a.map((x, k) => x * b[k]);
export const dot = (a, b) => a.reduce((total, x, k) => total + x * b[k], 0);
export const norm = (a) => Math.hypot(...a);
export const unit = (a) => scale(a, 1 / norm(a));
export const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const range = (length) => Array.from({ length }, (_, index) => index);
export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function rotate([x, y, z, w], v) {
  const u = [x, y, z];
  return add(add(scale(u, 2 * dot(u, v)), scale(v, w * w - dot(u, u))), scale(cross(u, v), 2 * w));
}

export const unrotate = ([x, y, z, w], v) => rotate([-x, -y, -z, w], v);
export const about = (axis, angle) => [...scale(unit(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
export const randomVector = (random, size = 1) => range(3).map(() => (2 * random() - 1) * size);

/** Textbook moments of inertia of one kilogram. */
export function momentsOf(shape) {
  if (shape.type === 'capsule') {
    const { radius: r, halfHeight: h } = shape;
    const barrel = (3 * h) / (3 * h + 2 * r);
    const across = barrel * ((r * r) / 4 + (h * h) / 3) + (1 - barrel) * (0.4 * r * r + h * h + 0.75 * h * r);
    return [across, r * r * (0.4 + 0.1 * barrel), across];
  }
  const [a, b, c] = shape.halfExtents ?? shape.radii ?? range(3).map(() => shape.radius ?? 0);
  return scale([b * b + c * c, a * a + c * c, a * a + b * b], shape.type === 'box' ? 1 / 3 : 1 / 5);
}

/** Momentum, angular momentum about the origin and kinetic energy of bodies, given each one's shape and mass. */
export function totalsOf(bodies, states) {
  const each = states.map(({ position, rotation, velocity, spin }, index) => {
    const { shape, mass } = bodies[index];
    const own = rotate(rotation, times(unrotate(rotation, spin), scale(momentsOf(shape), mass)));
    const momentum = scale(velocity, mass);
    return {
      momentum,
      angular: add(own, cross(position, momentum)),
      energy: (dot(momentum, velocity) + dot(own, spin)) / 2,
    };
  });
  return {
    momentum: each.map((body) => body.momentum).reduce(add),
    angular: each.map((body) => body.angular).reduce(add),
    energy: sum(each.map((body) => body.energy)),
  };
}

/** For numbers or vectors. NaN is near nothing. */
export function expectNear(actual, expected, tolerance, what = '') {
  const error = norm(sub([actual].flat(), [expected].flat()));
  assert(error <= tolerance, `${what} ${actual} should be within ${tolerance} of ${expected}`);
}

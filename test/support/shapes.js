import { randomRotation } from '../../scenes/random.ts';
import { about, add, AXES, randomVector, range, scale, times, unit } from './maths.js';
import { overlapAlong } from './oracle.js';
import { box, capsule, cone, cylinder, ellipsoid, hull, POINT, sphere } from './bodies.js';

export const TYPES = ['point', 'sphere', 'box', 'ellipsoid', 'capsule', 'cylinder', 'hull'];

/** Shapes that taper, or have a rounding or a scale. */
export const VARIANTS = [
  'cone',
  'tapered cylinder',
  'tapered capsule',
  'rounded cylinder',
  'rounded cone',
  'rounded box',
  'rounded hull',
  'scaled hull',
];

const pick = (random, choices) => choices[Math.floor(random() * choices.length)];

const TETRAHEDRON = [
  [0.6, 0.6, 0.6],
  [0.6, -0.6, -0.6],
  [-0.6, 0.6, -0.6],
  [-0.6, -0.6, 0.6],
];

/** A shape of about this size, up to thirty times as long as it is thin. */
export function randomShape(random, type, size) {
  const lengths = range(3).map(() => size * 30 ** -(random() ** 2));
  const makers = {
    point: () => POINT,
    sphere: () => sphere(lengths[0]),
    box: () => box(...lengths),
    ellipsoid: () => ellipsoid(...lengths),
    capsule: () => capsule(lengths[0], lengths[1]),
    cylinder: () => cylinder(lengths[0], lengths[1]),
    hull: () => hull(range(5 + Math.floor(4 * random())).map(() => times(randomVector(random), lengths))),
    // The oracle takes it as a flat hull. Half have their edges along the axes.
    triangle: () =>
      hull(
        pick(random, [
          range(3).map(() => randomVector(random)),
          [
            [-1, 0, -1],
            [-1, 0, 1],
            [1, 0, -1],
          ],
        ]).map((point) => times(point, lengths)),
      ),
    cone: () => cone(lengths[0], lengths[1]),
    'tapered cylinder': () => ({ ...makers.cylinder(), topRadius: lengths[2] }),
    'tapered capsule': () => ({ ...makers.capsule(), topRadius: lengths[2] }),
    'rounded cylinder': () => rounded(random() < 0.5 ? makers.cylinder() : makers['tapered cylinder'](), 0.5),
    'rounded cone': () => rounded(makers.cone(), 0.6),
    'rounded box': () => rounded(makers.box(), 1),
    'rounded hull': () =>
      rounded(hull(TETRAHEDRON.map((point) => times(point, lengths)).concat(makers.hull().points.slice(0, 2))), 0.3),
    'scaled hull': () => ({
      ...makers.hull(),
      scale: range(3).map(() => pick(random, [-1, 1]) * (0.6 + 0.6 * random())),
    }),
  };
  // A ball of `share` times the least length fits in the shape.
  const rounded = (shape, share) => ({ ...shape, rounding: share * random() * Math.min(...lengths) });
  return makers[type]();
}

/** Two placed shapes from 1 cm to 100 m: aligned, nearly aligned or tumbled; apart, touching, buried or concentric. */
export function randomPair(random, typeA, typeB) {
  const size = 0.01 * 10_000 ** random();
  const quarterTurn = () => about(pick(random, AXES), (Math.floor(4 * random()) * Math.PI) / 2);
  const nudge = () => about(randomVector(random), 10 ** (-1 - 4 * random()));
  const turn = pick(random, [quarterTurn, nudge, () => randomRotation(random), () => randomRotation(random)]);
  const a = { shape: randomShape(random, typeA, size), position: randomVector(random, 3 * size), rotation: turn() };
  const b = {
    shape: randomShape(random, typeB, size * pick(random, [1, 1, 0.1, 0.02])),
    position: a.position,
    rotation: turn(),
  };
  const direction = pick(random, [pick(random, AXES), unit(randomVector(random)), unit(randomVector(random))]);
  const share = pick(random, [0, 1, 0.1 * random(), random(), random(), 0.8 + 0.2 * random(), 1 + 2 * random()]);
  b.position = add(a.position, scale(direction, share * (overlapAlong(a, b, direction) || size)));
  return random() < 0.5 ? [a, b] : [b, a];
}

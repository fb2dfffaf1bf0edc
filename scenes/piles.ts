import type { BodyOptions, Shape } from '../src/index.ts';
import { square } from '../src/math/portable.ts';
import { BALL, CUBE, staticBox, type ScenarioFactory } from './definition.ts';
import { randomRotation, seededRandom } from './random.ts';
import { rocks } from './rocks.ts';

/** Four walls round a square about the origin, from y = 0 up. */
export function wallsOf(half: number, height: number): BodyOptions[] {
  return [-half - 1, half + 1].flatMap((at) => [
    staticBox([at, height / 2, 0], [1, height / 2, half + 2]),
    staticBox([0, height / 2, at], [half + 2, height / 2, 1]),
  ]);
}

/** Layers of tumbled shapes, dropped into a bin `widening` times as wide as they are. `spacing` must keep them apart at any rotation. */
function pileOf(
  makeShapes: (random: () => number) => Shape[],
  spacing: number,
  layers = 10,
  widening = 1,
): ScenarioFactory {
  return (count, seed) => {
    const random = seededRandom(seed);
    const shapes = makeShapes(random);
    const side = Math.ceil(Math.sqrt(count / layers));
    const half = (widening * side * spacing) / 2 + 0.1;
    const height = (layers + 2) * spacing;
    const across = (at: number): number => (at - (side - 1) / 2) * spacing + (random() - 0.5) * 0.06;
    const bodies = Array.from({ length: count }, (_, index) => ({
      shape: shapes[Math.floor(random() * shapes.length)],
      position: [
        across(index % side),
        (Math.floor(index / square(side)) + 0.6) * spacing,
        across(Math.floor(index / side) % side),
      ],
      rotation: randomRotation(random),
    }));
    const bin = [staticBox([0, -1, 0], [half + 2, 1, half + 2]), ...wallsOf(half, height)];
    // A hull's origin can lie outside it, so the region reaches into the walls.
    const region = { min: [-half - 1, -1, -half - 1], max: [half + 1, height, half + 1] };
    return { scene: { version: 2, bodies: [...bin, ...bodies] }, settleSteps: 180, region };
  };
}

export const EGG: Shape = { type: 'ellipsoid', radii: [0.7, 0.35, 0.5] };
export const BARRELS: Shape[] = [
  { type: 'capsule', radius: 0.3, halfHeight: 0.4 },
  { type: 'cylinder', radius: 0.45, halfHeight: 0.5 },
];

/** A cross of three bars, and a dumbbell. */
export const COMPOUNDS: Shape[] = [
  {
    type: 'compound',
    children: [0, 1, 2].map((long) => ({
      shape: { type: 'box', halfExtents: [0, 1, 2].map((axis) => (axis === long ? 0.7 : 0.2)) },
    })),
  },
  {
    type: 'compound',
    children: [
      { shape: { type: 'box', halfExtents: [0.4, 0.12, 0.12] } },
      ...[-0.45, 0.45].map((x) => ({ shape: { type: 'sphere', radius: 0.3 } as const, position: [x, 0, 0] })),
    ],
  },
];

/** Boxes and balls of 20 cm to 1 m, most of them small. The heaviest is over 100 times the lightest. */
function fragments(random: () => number): Shape[] {
  return Array.from({ length: 64 }, (_, at): Shape => {
    const half = 0.1 + 0.4 * square(random());
    return at % 2 ? { type: 'box', halfExtents: [half, half, half] } : { type: 'sphere', radius: half };
  });
}

export const debris = pileOf(fragments, 1.8);
export const spherePile = pileOf(() => [BALL], 1.1);
export const boxPile = pileOf(() => [CUBE], 1.8);
export const ellipsoidPile = pileOf(() => [EGG], 1.5);
export const barrelPile = pileOf(() => BARRELS, 1.5);
export const hullPile = pileOf(rocks, 1.4);
export const rockHeap = pileOf((random) => rocks(random, 32, 32), 1.4, 20, 2);
export const compoundPile = pileOf(() => COMPOUNDS, 1.6);
export const mixedPile = pileOf(() => [CUBE, BALL, EGG], 1.8);

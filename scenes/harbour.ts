import type { BodyOptions, Shape } from '../src/index.ts';
import { staticBox, type Scenario } from './definition.ts';
import { randomRotation, seededRandom } from './random.ts';

const [SPACING, DEPTH] = [5, 4];

/** A light hull with a cabin, and a keel of lead that rights it. */
const BOAT: Shape = {
  type: 'compound',
  children: [
    {
      shape: {
        type: 'hull',
        points: [
          0,
          0.5,
          2.2,
          0,
          -0.3,
          1.4,
          ...[-1, 1].flatMap((x) => [
            0.75 * x,
            0.4,
            -1.8,
            0.8 * x,
            0.4,
            0.8,
            0.45 * x,
            -0.35,
            -1.6,
            0.45 * x,
            -0.35,
            0.6,
          ]),
        ],
      },
      density: 150,
    },
    { shape: { type: 'box', halfExtents: [0.45, 0.3, 0.55] }, position: [0, 0.7, -0.5], density: 60 },
    { shape: { type: 'box', halfExtents: [0.04, 0.18, 0.8] }, position: [0, -0.6, -0.2], density: 11_000 },
  ],
};

const FLOTSAM: BodyOptions[] = [
  { shape: BOAT },
  { shape: { type: 'box', halfExtents: [0.6, 0.35, 0.5] }, density: 350 },
  { shape: { type: 'cylinder', radius: 0.35, halfHeight: 0.55 }, density: 500 },
  { shape: { type: 'sphere', radius: 0.45 }, density: 100 },
  { shape: { type: 'box', halfExtents: [0.25, 0.06, 1.5] }, density: 600 },
];

/** Boats, crates, barrels, buoys and planks, dropped at every angle into water between quays. */
export function harbour(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const side = Math.ceil(Math.sqrt(count));
  const half = (side * SPACING) / 2 + 2;
  const floats = Array.from({ length: count }, (_, at): BodyOptions => {
    const [x, z] = [at % side, Math.floor(at / side)].map((cell) => (cell - (side - 1) / 2) * SPACING);
    return {
      ...FLOTSAM[Math.floor(random() * FLOTSAM.length)],
      position: [x, 2 + 4 * random(), z],
      rotation: randomRotation(random),
    };
  });
  const quays = [-1, 1].flatMap((way) => [
    staticBox([way * (half + 1), 0.5 - DEPTH / 2, 0], [1, 0.5 + DEPTH / 2, half + 2]),
    staticBox([0, 0.5 - DEPTH / 2, way * (half + 1)], [half, 0.5 + DEPTH / 2, 1]),
  ]);
  const water = staticBox([0, -DEPTH / 2, 0], [half, DEPTH / 2, half], { sensor: true, fluid: { density: 1025 } });
  return {
    scene: {
      version: 2,
      bodies: [staticBox([0, -DEPTH - 0.5, 0], [half + 2, 0.5, half + 2]), ...quays, water, ...floats],
    },
    settleSteps: 120,
    region: { min: [-half, -DEPTH, -half], max: [half, 8, half] },
  };
}

import { decomposed, type TriangleMesh } from '../src/decompose/compound.ts';
import type { BodyOptions, Shape } from '../src/index.ts';
import { cos, sin } from '../src/math/portable.ts';
import { staticBox, type Scenario } from './definition.ts';
import { seededRandom } from './random.ts';

const [SEGMENTS, SPACING, LINKS, MARBLES] = [24, 4, 5, 19];

const circle = (count: number): number[][] =>
  Array.from({ length: count + 1 }, (_, at) => [cos, sin].map((part) => part((2 * Math.PI * at) / count)));

/** Turns a profile of radii and heights about y. */
function lathe(profile: readonly number[][]): TriangleMesh {
  const vertices = profile.flatMap(([radius, y]) => circle(SEGMENTS).flatMap(([x, z]) => [radius * x, y, radius * z]));
  const indices = Array.from({ length: (profile.length - 1) * SEGMENTS }, (_, quad) => {
    const [low, high] = [0, SEGMENTS + 1].map((row) => quad + Math.floor(quad / SEGMENTS) + row);
    return [low, high, low + 1, low + 1, high, high + 1];
  }).flat();
  return { vertices, indices };
}

const RING = circle(10).map(([out, up]) => [0.4 + 0.08 * out, 0.08 * up]);
const CUP = [0, 0.55, 0.8, 0.7, 0.48, 0].map((radius, at) => [radius, [0, 0, 1, 1, 0.1, 0.1][at]]);
let shapes: Shape[] | undefined;

/** Chains of rings with no joints, and cups that catch marbles. Both are meshes that have been decomposed. */
export function props(count: number, seed: number): Scenario {
  const [ring, cup] = (shapes ??= [RING, CUP].map((profile) => decomposed('props', lathe(profile), { maxParts: 12 })));
  const random = seededRandom(seed);
  const stations = Math.ceil(count / (LINKS + MARBLES + 1));
  const side = Math.ceil(Math.sqrt(stations));
  const half = (side * SPACING) / 2 + 4;
  const bodies = Array.from({ length: stations }, (_, station): BodyOptions[] => {
    const [x, z] = [station % side, Math.floor(station / side)].map((cell) => (cell - (side - 1) / 2) * SPACING);
    const links = Array.from({ length: LINKS + 1 }, (__, at): BodyOptions => ({
      type: at === 0 ? 'static' : 'dynamic',
      shape: ring,
      position: [x - 1, 4.2 - 0.6 * at, z],
      rotation: at % 2 ? [0, 0, 1, 1] : [1, 0, 0, 1],
      velocity: [0.4 * at, 0, 0.3 * at],
    }));
    const marbles = Array.from({ length: MARBLES }, (__, at): BodyOptions => ({
      shape: { type: 'sphere', radius: 0.15 },
      position: [x + 0.8 + 0.4 * random(), 1.2 + 0.31 * at, z - 0.2 + 0.4 * random()],
      rollingResistance: 0.01,
    }));
    return [...links, { shape: cup, position: [x + 1, 0.01, z] }, ...marbles];
  });
  return {
    scene: { version: 2, bodies: [staticBox([0, -0.5, 0], [half, 0.5, half]), ...bodies.flat()] },
    settleSteps: 120,
    region: { min: [-half, 0, -half], max: [half, 8, half] },
  };
}

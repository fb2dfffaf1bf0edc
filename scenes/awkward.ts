/** Stress scenes. Each breaks an assumption that an engine might optimize for. */
import type { BodyOptions, CompoundChild, JointOptions, Shape } from '../src/index.ts';
import { cbrt, cos, power, sin, square } from '../src/math/portable.ts';
import { BALL, CUBE, staticBox, type Scenario } from './definition.ts';
import { boxPile } from './piles.ts';
import { randomRotation, seededRandom } from './random.ts';

const GENERATIONS = 10;
/** Nine generations shrink a size 1,000 times. */
const SHRINK = 1 / cbrt(10);

/** Sizes from 20 m to 2 cm. Each cube carries up to four of the next size, and balls of the last two roll off. */
export function spread(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  let growth = 1;
  while (growth < 4 && (power(growth, GENERATIONS) - 1) / (growth - 1 || 1) < count) growth += 0.001;
  const bodies: BodyOptions[] = [staticBox([0, -5, 0], [200, 5, 200])];
  let places = [[0, 0, 0]];
  for (let generation = 0, half = 10; generation < GENERATIONS; generation++, half *= SHRINK) {
    const next: number[][] = [];
    for (const [x, floor, z] of places) {
      const isBall = generation >= GENERATIONS - 2 && random() < 0.15;
      const shape: Shape = isBall ? { type: 'sphere', radius: half } : { type: 'box', halfExtents: [half, half, half] };
      const velocity = isBall ? [0.2 * (random() - 0.5), 0, 0.2 * (random() - 0.5)] : [0, 0, 0];
      bodies.push({ shape, position: [x, floor + half, z], velocity });
      for (const corner of isBall ? [] : [0, 1, 2, 3])
        next.push([x + half * ((corner & 1) - 0.5), floor + 2 * half, z + half * ((corner >> 1) - 0.5), random()]);
    }
    places = next.toSorted((p, q) => p[3] - q[3]).slice(0, Math.round(power(growth, generation + 1)));
  }
  return { scene: { version: 2, bodies }, settleSteps: 60, region: { min: [-200, 0, -200], max: [200, 40, 200] } };
}

/** One dynamic slab that touches every other body: it lies on half of them, and the rest lie on it. */
export function slab(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const side = Math.ceil(Math.sqrt(count / 2));
  const half = 0.75 * side;
  const small = Array.from({ length: count }, (_, index): BodyOptions => {
    const at = index >> 1;
    const [x, z] = [at % side, Math.floor(at / side)].map((cell) => 1.5 * (cell + 0.4 + 0.2 * random()) - half);
    return index % 2
      ? { shape: random() < 0.5 ? BALL : CUBE, position: [x, 2.2, z] }
      : { shape: CUBE, position: [x, 0.5, z] };
  });
  const plate: BodyOptions = { shape: { type: 'box', halfExtents: [half, 0.25, half] }, position: [0, 1.25, 0] };
  const region = { min: [-half - 9, 0, -half - 9], max: [half + 9, 4, half + 9] };
  return {
    scene: { version: 2, bodies: [staticBox([0, -1, 0], [half + 9, 1, half + 9]), plate, ...small] },
    settleSteps: 60,
    region,
  };
}

/** A pile of boxes, with one fan above it whose blades spin at 200 rad/s, and so need more substeps than the pile does. */
export function fan(count: number, seed: number): Scenario {
  const { scene, settleSteps, region } = boxPile(count, seed);
  const [spin, height] = [200, region!.max[1] + 5];
  const blades = [-1, 1].map((side): BodyOptions => ({
    shape: { type: 'box', halfExtents: [0.45, 0.02, 0.1] },
    position: [side / 2, height, 0],
    velocity: [0, 0, (-side * spin) / 2],
    angularVelocity: [0, spin, 0],
  }));
  const joints = blades.map((_, at): JointOptions => ({
    type: 'hinge',
    a: scene.bodies!.length,
    b: scene.bodies!.length + 1 + at,
    anchor: [0, height, 0],
    axis: [0, 1, 0],
  }));
  return {
    scene: {
      ...scene,
      bodies: [...scene.bodies!, staticBox([0, height + 0.5, 0], [0.05, 0.4, 0.05]), ...blades],
      joints,
    },
    settleSteps,
    region: { ...region!, max: region!.max.with(1, height + 1) },
  };
}

const STAVES = 16;

/** Cubes and balls in a drum with paddles, which turns so that no contact lasts. */
export function drum(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const side = Math.min(Math.ceil(cbrt(count)), 10);
  const [radius, depth] = [1.28 * side + 2, 0.9 * Math.ceil(count / square(side)) + 0.2];
  const around = (at: number, distance: number, halfExtents: number[]): CompoundChild => {
    const angle = (2 * Math.PI * at) / STAVES;
    return {
      shape: { type: 'box', halfExtents },
      position: [distance * cos(angle), distance * sin(angle), 0],
      rotation: [0, 0, sin(angle / 2), cos(angle / 2)],
    };
  };
  const children = Array.from({ length: STAVES }, (_, at) => [
    around(at, radius + 0.5, [0.5, 0.22 * (radius + 1), depth]),
    ...(at % 2 ? [] : [around(at, radius - 0.75, [0.75, 0.2, depth])]),
  ]).flat();
  const contents = Array.from({ length: count }, (_, at) => ({
    shape: at % 2 ? BALL : CUBE,
    position: [
      1.8 * ((at % side) - (side - 1) / 2),
      1.8 * ((Math.floor(at / side) % side) - (side - 1) / 2),
      1.8 * Math.floor(at / square(side)) + 1.1 - depth,
    ],
    rotation: randomRotation(random),
  }));
  const barrel: BodyOptions = {
    type: 'kinematic',
    shape: { type: 'compound', children },
    angularVelocity: [0, 0, 0.7 * Math.sqrt(9.81 / radius)],
  };
  const ends = [-1, 1].map((end) => staticBox([0, 0, end * (depth + 1)], [radius + 2, radius + 2, 1]));
  const region = { min: [-radius - 1, -radius - 1, -depth], max: [radius + 1, radius + 1, depth] };
  return { scene: { version: 2, bodies: [barrel, ...ends, ...contents] }, settleSteps: 180, region };
}

/** A trench two bodies wide and three deep, which is 3 km long for 10,000. */
export function trench(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const half = 0.9 * Math.ceil(count / 6) + 5;
  const contents = Array.from({ length: count }, (_, at) => ({
    shape: random() < 0.5 ? BALL : CUBE,
    position: [1.8 * ((at % 2) - 0.5), 1 + 1.8 * ((at >> 1) % 3), 1.8 * Math.floor(at / 6) + 6 - half],
    rotation: randomRotation(random),
  }));
  const walls = [-1, 1].flatMap((side) => [
    staticBox([2.4 * side, 3, 0], [0.5, 3.1, half]),
    staticBox([0, 3, side * half], [2, 3.1, 0.5]),
  ]);
  const bodies = [staticBox([0, -1, 0], [3, 1, half]), ...walls, ...contents];
  return { scene: { version: 2, bodies }, settleSteps: 120, region: { min: [-2, 0, -half], max: [2, 7, half] } };
}

/** Five static posts for each of `count`, and a hundredth as many balls that bounce among them. */
export function forest(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const side = Math.ceil(Math.sqrt(5 * count));
  const half = 1.5 * side;
  const post: Shape = { type: 'box', halfExtents: [0.4, 2, 0.4] };
  const posts = Array.from({ length: 5 * count }, (_, at): BodyOptions => ({
    type: 'static',
    shape: post,
    position: [3 * ((at % side) + 0.5) - half, 2, 3 * (Math.floor(at / side) + 0.5) - half],
  }));
  const lane = (): number => 3 * Math.floor(side * (0.2 + 0.6 * random())) - half;
  const balls = Array.from({ length: Math.ceil(count / 100) }, () => ({
    shape: BALL,
    position: [lane(), 1 + 2 * random(), lane()],
    velocity: [10 * (random() - 0.5), 0, 10 * (random() - 0.5)],
    restitution: 0.7,
  }));
  const region = { min: [-half - 50, 0, -half - 50], max: [half + 50, 9, half + 50] };
  return {
    scene: { version: 2, bodies: [staticBox([0, -1, 0], [half + 50, 1, half + 50]), ...posts, ...balls] },
    settleSteps: 60,
    region,
  };
}

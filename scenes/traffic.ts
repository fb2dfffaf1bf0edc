import type { BodyOptions, HeightfieldShape, Shape, WheelOptions } from '../src/index.ts';
import { cos, sin } from '../src/math/portable.ts';
import type { Scenario } from './definition.ts';
import { seededRandom } from './random.ts';
import { wave } from './terrain.ts';

export const DRIVEN = 2;
const [FIRST_LANE, LANE, GAP, CELL] = [20, 4, 14, 2];

export const CAR: Shape = {
  type: 'hull',
  points: [-1, 1].flatMap((x) => [
    0.8 * x,
    -0.15,
    -2,
    0.8 * x,
    -0.15,
    2,
    0.8 * x,
    0.35,
    -2,
    0.8 * x,
    0.25,
    1.9,
    0.62 * x,
    0.85,
    -1.2,
    0.62 * x,
    0.85,
    0.3,
  ]),
};

/** Front left, front right, rear left and rear right. */
export const WHEELS: WheelOptions[] = [1.3, -1.3].flatMap((z) =>
  [0.8, -0.8].map((x) => ({
    position: [x, 0, z],
    radius: 0.33,
    suspension: { length: 0.3, frequency: 1.5, dampingRatio: 0.5 },
    maxSteering: z > 0 ? 0.5 : 0,
    maxTorque: 400,
    maxBrake: z > 0 ? 1300 : 700,
  })),
);

const heightAt = (x: number, z: number): number => wave(x / 83) * wave(z / 67) + 0.03 * wave((x + 2 * z) / 17);

function groundOf(half: number): HeightfieldShape {
  const side = 2 * Math.ceil(half / CELL) + 1;
  const place = (at: number): number => (at - (side - 1) / 2) * CELL;
  const heights = Float32Array.from({ length: side * side }, (_, at) =>
    heightAt(place(at % side), place(Math.floor(at / side))),
  );
  return { type: 'heightfield', rows: side, columns: side, heights, scale: [CELL * (side - 1), 1, CELL * (side - 1)] };
}

/** Cars that go round in lanes on a heightfield, each steered by a kernel. The first is the player's. */
export function traffic(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const cars: BodyOptions[] = [];
  let radius = FIRST_LANE;
  for (; cars.length < count; radius += LANE) {
    const [places, start] = [Math.floor((2 * Math.PI * radius) / GAP), random()];
    for (let place = 0; place < places && cars.length < count; place++) {
      const angle = (2 * Math.PI * (place + start)) / places;
      const [x, z] = [radius * cos(angle), radius * sin(angle)];
      cars.push({
        shape: CAR,
        mass: 1200,
        centerOfMass: [0, 0, 0],
        group: cars.length === 0 ? 1 : DRIVEN,
        position: [x, heightAt(x, z) + 0.65, z],
        rotation: [0, -sin(angle / 2), 0, cos(angle / 2)],
      });
    }
  }
  const half = radius + 20;
  return {
    scene: {
      version: 2,
      bodies: [...cars, { type: 'static', shape: groundOf(half), friction: 1 }],
      vehicles: cars.map((_, chassis) => ({ chassis, wheels: WHEELS })),
    },
    setup: async (world) => (await import('./steering-kernels.ts')).addDriving(world, FIRST_LANE, LANE),
    settleSteps: 120,
    region: { min: [-half, -2, -half], max: [half, 5, half] },
    playerVehicle: 0,
  };
}

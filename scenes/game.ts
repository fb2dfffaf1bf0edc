import type { BodyOptions, JointOptions, Shape } from '../src/index.ts';
import { cos, sin } from '../src/math/portable.ts';
import { PERSON, WALKERS } from './crowd.ts';
import { BALL, CUBE, type Scenario } from './definition.ts';
import { BARRELS } from './piles.ts';
import { RAGDOLL_PARTS, ragdollBodies, ragdollJoints } from './ragdoll.ts';
import { randomRotation, seededRandom } from './random.ts';
import { rocks } from './rocks.ts';
import { hills, wave } from './terrain.ts';
import { CAR, WHEELS } from './traffic.ts';

const heightAt = (x: number, z: number): number => 0.4 * wave(x / 31) * wave(z / 27);

/** A mesh level with 200 props, 10 ragdolls, 4 cars and 20 characters, for each 1,000 of `count`. */
export function game(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const share = (of: number): number => Math.ceil((of * count) / 1000);
  const radius = 12 * Math.sqrt(Math.max(count / 1000, 1));
  const half = Math.ceil(2 * radius) + 26;
  const onGround = (x: number, z: number, above: number): number[] => [x, heightAt(x, z) + above, z];
  const ring = (of: number, distance: number, above: number): { position: number[]; angle: number }[] =>
    Array.from({ length: share(of) }, (_, at) => {
      const angle = (2 * Math.PI * at) / share(of);
      return { position: onGround(distance * cos(angle), distance * sin(angle), above), angle };
    });
  const shapes: Shape[] = [CUBE, CUBE, BALL, ...BARRELS, ...rocks(random).slice(0, 3)];
  const side = Math.ceil(Math.sqrt(share(200) / 3));
  const props = Array.from({ length: share(200) }, (_, at): BodyOptions => {
    const [x, z] = [at % side, Math.floor(at / side) % side].map((cell) => 1.8 * (cell - (side - 1) / 2));
    const position = onGround(x, z, 1.2 + 1.8 * Math.floor(at / (side * side)));
    return { shape: shapes[at % shapes.length], density: 100, position, rotation: randomRotation(random) };
  });
  const bodies: BodyOptions[] = [{ type: 'static', shape: hills(2 * half, 1, heightAt) }, ...props];
  const joints: JointOptions[] = [];
  for (const { position } of ring(10, radius, 0.5)) {
    joints.push(
      ...ragdollJoints(
        position,
        Array.from({ length: RAGDOLL_PARTS }, (_, part) => bodies.length + part),
      ),
    );
    bodies.push(...ragdollBodies(position));
  }
  for (const { position } of ring(20, radius + 4, 1))
    bodies.push({ type: 'kinematic', shape: PERSON, group: WALKERS, position });
  const lane = 2 * radius;
  const vehicles = ring(4, lane, 0.7).map(({ position, angle }) => ({
    chassis: bodies.push({ shape: CAR, mass: 1200, position, rotation: [0, -sin(angle / 2), 0, cos(angle / 2)] }) - 1,
    wheels: WHEELS,
    throttle: 0.3,
    steering: -5.2 / lane,
  }));
  return {
    scene: { version: 2, bodies, joints, vehicles },
    setup: async (world) => (await import('./steering-kernels.ts')).addWalking(world, half),
    settleSteps: 120,
    region: { min: [-half, -1, -half], max: [half, 10, half] },
  };
}

/** Scenes of joints. */
import type { BodyOptions, JointOptions, Shape } from '../src/index.ts';
import { cos, sin, square } from '../src/math/portable.ts';
import { staticBox, type Scenario } from './definition.ts';
import { RAGDOLL_PARTS, ragdollBodies, ragdollJoints } from './ragdoll.ts';
import { seededRandom } from './random.ts';

/** Ragdolls, dropped in three layers. */
export function ragdolls(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const ragdollCount = Math.ceil(count / RAGDOLL_PARTS);
  const side = Math.ceil(Math.sqrt(ragdollCount / 3));
  const half = 0.75 * side + 3;
  const bodies: BodyOptions[] = [staticBox([0, -1, 0], [half + 3, 1, half + 3])];
  const joints: JointOptions[] = [];
  for (let ragdoll = 0; ragdoll < ragdollCount; ragdoll++) {
    const origin = [
      1.5 * ((ragdoll % side) - side / 2) + 0.3 * random(),
      0.2 + 2 * Math.floor(ragdoll / square(side)),
      1.5 * ((Math.floor(ragdoll / side) % side) - side / 2),
    ];
    const ids = Array.from({ length: RAGDOLL_PARTS }, (_, part) => bodies.length + part);
    const lean = [3 * random() - 1.5, 0, 3 * random() - 1.5];
    for (const body of ragdollBodies(origin))
      bodies.push({ ...body, velocity: lean.map((speed) => speed * (body.position![1] - origin[1] - 1)) });
    joints.push(...ragdollJoints(origin, ids));
  }
  const region = { min: [-half - 3, 0, -half - 3], max: [half + 3, 9, half + 3] };
  return { scene: { version: 2, bodies, joints }, settleSteps: 120, region };
}

/** Chains of 50 links that start level, each with a weight of 100 links on its end. */
export function chains(count: number): Scenario {
  const rows = Math.ceil(count / 51);
  const bodies: BodyOptions[] = [];
  const joints: JointOptions[] = [];
  for (let row = 0; row < rows; row++) {
    const z = row - rows / 2;
    const beam = bodies.push(staticBox([-0.2, 12, z], [0.2, 0.2, 0.5])) - 1;
    for (let at = 0; at <= 50; at++) {
      const shape: Shape = at < 50 ? { type: 'box', halfExtents: [0.09, 0.03, 0.03] } : { type: 'sphere', radius: 0.3 };
      bodies.push({ shape, mass: at < 50 ? 1 : 100, position: [0.2 * at + (at < 50 ? 0.1 : 0.3), 12, z] });
      joints.push({ type: 'ball', a: beam + at, b: beam + at + 1, anchor: [0.2 * at, 12, z] });
    }
  }
  const region = { min: [-11, 1, -rows / 2 - 2], max: [11, 14, rows / 2 + 2] };
  return { scene: { version: 2, bodies, joints }, settleSteps: 60, region };
}

/** Newton's cradle: steel balls that each hang on two strings, the first drawn aside. */
export function cradle(count: number): Scenario {
  const balls = Math.min(Math.max(count, 2), 50);
  const [radius, drop, angle] = [0.25, 2.5, 0.8];
  const bodies: BodyOptions[] = [-1, 1].map((z) => staticBox([0, 3.05, z], [balls * radius + 0.3, 0.05, 0.05]));
  const joints: JointOptions[] = [];
  for (let at = 0; at < balls; at++) {
    const x = (at - (balls - 1) / 2) * (2 * radius + 1e-3);
    const swing = at === 0 ? angle : 0;
    const position = [x - drop * sin(swing), 3 - drop * cos(swing), 0];
    bodies.push({ shape: { type: 'sphere', radius }, position, density: 7800, restitution: 1, friction: 0 });
    for (const beam of [0, 1]) joints.push({ type: 'distance', a: beam, b: at + 2, anchor: [x, 3, 2 * beam - 1] });
  }
  return { scene: { version: 2, bodies, joints }, settleSteps: 60 };
}

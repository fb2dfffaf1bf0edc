/** Characters and vehicles, each driven from the host with the same commands in every engine. */
import { WALKERS } from '../../scenes/crowd.ts';
import type { BodyOptions, Scene } from '../../src/index.ts';
import { idle, median, timeEach } from '../timing.ts';
import { scenarioOf, type Suite } from './suite.ts';

const ROUNDS = 60;
const [STRIDE, FALL] = [1.5 / 60, -0.03];

const distancesBetween = (first: ArrayLike<number>, second: ArrayLike<number>, indices: number[]): number[] =>
  indices.map((at) => Math.hypot(second[3 * at] - first[3 * at], second[3 * at + 2] - first[3 * at + 2]));

/** A scene's characters, and for each a step round the origin. */
export function walkersOf(scene: Scene): { indices: number[]; displacements: Float32Array } {
  const bodies = scene.bodies as BodyOptions[];
  const indices = [...bodies.keys()].filter((at) => bodies[at].group === WALKERS);
  const steps = indices.flatMap((at) => {
    const [x, , z] = Array.from(bodies[at].position!);
    return [(-z * STRIDE) / Math.hypot(x, z), FALL, (x * STRIDE) / Math.hypot(x, z)];
  });
  return { indices, displacements: Float32Array.from(steps) };
}

export const characters: Suite = {
  sizes: 'sizes',
  scenes: ['crowd'],
  peers: ['rapier'],
  async measure(job, load) {
    const { scene, settleSteps } = scenarioOf(job);
    const { engine, batch = 1 } = await load();
    const simulation = await engine(scene);
    const { indices: walkers, displacements } = walkersOf(scene);
    const walk = simulation.characters!(walkers);
    await walk(displacements, settleSteps);
    const before = await simulation.states();
    await idle();
    const times = await timeEach(Math.ceil(ROUNDS / batch), () => walk(displacements, batch));
    const walked = median(distancesBetween(before.positions, (await simulation.states()).positions, walkers));
    return [
      {
        label: 'moving them, and a step',
        times: times.map((time) => time / batch),
        note: `median walk ${walked.toFixed(2)} m`,
      },
    ];
  },
};

export const vehicles: Suite = {
  sizes: 'sizes',
  scenes: ['traffic'],
  peers: ['rapier', 'jolt'],
  async measure(job, load) {
    const { scene, settleSteps } = scenarioOf(job);
    const { engine, batch = 1 } = await load();
    const cars = scene.vehicles!.map((car) => {
      const [x, , z] = Array.from((scene.bodies![car.chassis] as BodyOptions).position!);
      return { ...car, throttle: 0.5, steering: 5.2 / -Math.hypot(x, z) };
    });
    const simulation = await engine({ ...scene, vehicles: cars });
    await simulation.step(settleSteps);
    const before = await simulation.states();
    await idle();
    const times = await timeEach(Math.ceil(ROUNDS / batch), () => simulation.step(batch));
    const driven = median(distancesBetween(before.positions, (await simulation.states()).positions, [...cars.keys()]));
    return [{ label: 'a step', times: times.map((time) => time / batch), note: `median drive ${driven.toFixed(1)} m` }];
  },
};

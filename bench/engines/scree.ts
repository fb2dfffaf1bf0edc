import { loadScene, type BodyStates, type WorldOptions } from '../../src/index.ts';
import { median } from '../timing.ts';
import { PROBES, type Engine } from './engine.ts';

const PROFILED_STEPS = 9;

/** Maps a value synchronously, unless it is a promise. */
const then = <T>(value: T | Promise<T>, count: (value: T) => number): number | Promise<number> =>
  value instanceof Promise ? value.then(count) : count(value);

export function scree(options: WorldOptions): Engine {
  return async (scene, sleep = false) => {
    const world = await loadScene(scene, { ...options, sleep });
    const living = Array.from(world.bodiesIn()).filter((_, at) => scene.bodies?.[at]?.type !== 'static');
    let oldest = 0;
    const out: Partial<BodyStates> = {};
    const finish = async (): Promise<void> => void (await world.read([]));
    return {
      step(count) {
        world.step(count);
        return world.backend === 'gpu' ? finish() : undefined;
      },
      states: () => world.read(),
      async profile() {
        const timings = [];
        const hostTimes = [];
        for (let done = 0; done < PROFILED_STEPS; done++) {
          timings.push(await world.profileStep());
          const before = performance.now();
          world.step();
          hostTimes.push(performance.now() - before);
          await finish();
        }
        const all = timings;
        const kernels = Object.keys(all[0].kernels).map((name) => [
          name,
          median(all.map((timing) => timing.kernels[name] ?? 0)),
        ]);
        return {
          kernels: Object.fromEntries(kernels),
          dispatches: median(all.map((timing) => timing.dispatches)),
          hostTime: world.backend === 'gpu' ? median(hostTimes) : undefined,
        };
      },
      characters(indices) {
        const all = world.bodiesIn();
        const ids = Uint32Array.from(indices, (at) => all[at]);
        return (displacements, steps) => {
          for (let done = 0; done < steps; done++) {
            world.moveCharacters(ids, { displacements });
            world.step();
          }
          return world.backend === 'gpu' ? finish() : undefined;
        };
      },
      api: {
        add: (body) => living.push(world.addBody(body)),
        removeOldest: () => world.removeBody(living[oldest++]),
        push: (nth, impulse) => world.applyImpulse(living[oldest + nth], impulse),
        finish: () => world.read([]),
        readPoses: () => world.read(undefined, out),
        castRay: (origin, direction, maxDistance) =>
          then(world.castRay({ origin, direction, maxDistance }), (hit) => Number(hit !== null)),
        castShape: (probe, position, direction, maxDistance) =>
          then(world.castShape({ shape: PROBES[probe], position, direction, maxDistance }), (hit) =>
            Number(hit !== null),
          ),
        overlap: (probe, position) => then(world.overlap({ shape: PROBES[probe], position }), (ids) => ids.length),
        takeEvents: () => then(world.readEvents(), ({ begin, end }) => begin.steps.length + end.steps.length),
      },
      snapshots: {
        save: () => world.snapshot(),
        restore(bytes) {
          world.restore(bytes);
          return finish();
        },
      },
      dispose: () => world.dispose(),
    };
  };
}

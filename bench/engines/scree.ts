import { loadScene, type WorldOptions } from '../../src/index.ts';
import { median } from '../statistics.ts';
import type { Engine } from './engine.ts';

const PROFILED_STEPS = 9;

export function scree(options: WorldOptions): Engine {
  return async (scene, sleep = false) => {
    const world = await loadScene(scene, { ...options, sleep });
    const { ids } = await world.read();
    const living = Array.from(ids).filter((_, at) => scene.bodies?.[at]?.type !== 'static');
    const finish = async (): Promise<void> => void (await world.read([]));
    return {
      step(count) {
        world.step(count);
        return world.backend === 'gpu' ? finish() : undefined;
      },
      states: () => world.read(),
      async castRays(origins, directions, maxDistance) {
        const { distances } = await world.castRays({ origins, directions, maxDistance });
        return distances.reduce((hits, distance) => hits + Number(distance < Infinity), 0);
      },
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
      game: {
        replace(count, added) {
          for (const id of living.splice(0, count)) world.removeBody(id);
          for (const body of added) living.push(world.addBody(body));
        },
        snapshot: () => world.snapshot(),
        restore(bytes) {
          world.restore(bytes);
          return finish();
        },
      },
      dispose: () => world.dispose(),
    };
  };
}

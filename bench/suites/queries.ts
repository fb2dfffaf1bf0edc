/** Queries from all over a scene. Each round follows a step, so it includes bringing any index up to date. */
import { randomDirection, randomRotation, seededRandom } from '../../scenes/random.ts';
import { loadScene, type BodyOptions, type PlacedShape, type Scene, type WorldOptions } from '../../src/index.ts';
import { PROBES, type ProbeName } from '../engines/engine.ts';
import { timeWarm } from '../timing.ts';
import { scenarioOf, type Suite, type Result } from './suite.ts';

const [BATCH, SINGLES] = [10_000, 1000];
const [RAY_LENGTH, CAST_LENGTH] = [200, 10];

/** Awaits only promises, so that synchronous engines pay for no microtask. */
async function total(count: number, ask: (at: number) => number | Promise<number>): Promise<number> {
  let sum = 0;
  for (let at = 0; at < count; at++) {
    const found = ask(at);
    sum += typeof found === 'number' ? found : await found;
  }
  return sum;
}

async function timeScreeOnly(
  scene: Scene,
  options: WorldOptions,
  origins: number[][],
  directions: number[][],
): Promise<Result[]> {
  const world = await loadScene(scene, { ...options, sleep: false });
  const step = (): unknown => (world.step(), world.read([]));
  const rays = {
    origins: new Float32Array(origins.flat()),
    directions: new Float32Array(directions.flat()),
    maxDistance: RAY_LENGTH,
  };
  const random = seededRandom(1);
  const movers = (scene.bodies as BodyOptions[]).filter(({ type }) => type !== 'static');
  const placed = (): PlacedShape => ({
    shape: movers[Math.floor(random() * movers.length)].shape,
    position: randomDirection(random),
    rotation: randomRotation(random),
  });
  const pairs = Array.from({ length: SINGLES }, () => [placed(), placed()] as const);
  const ids = world.bodiesIn();
  const results = [
    { label: `${BATCH} rays, in bulk`, times: await timeWarm(() => world.castRays(rays), step) },
    {
      label: `${SINGLES} pairs collided, one by one`,
      times: await timeWarm(() => Promise.all(pairs.map(([a, b]) => world.collide(a, b)))),
    },
    { label: `${SINGLES} pairs collided, in bulk`, times: await timeWarm(() => world.collidePairs(pairs)) },
    {
      label: `${SINGLES} surface distances`,
      times: await timeWarm(() =>
        Promise.all(pairs.map((_, at) => world.surfaceDistance(ids[at % ids.length], directions[at]))),
      ),
    },
    { label: 'reading all contacts', times: await timeWarm(() => world.contacts(), step) },
  ];
  world.dispose();
  return results;
}

export const queries: Suite = {
  sizes: 'sizes',
  scenes: ['gas', 'terrain', 'town'],
  peers: ['havok', 'rapier'],
  async measure(job, load) {
    const { engine, options } = await load();
    const { scene, region } = scenarioOf(job);
    const random = seededRandom(job.seed);
    const origins = Array.from({ length: BATCH }, () =>
      region!.min.map((min, axis) => min + random() * (region!.max[axis] - min)),
    );
    const directions = origins.map(() => randomDirection(random));
    const simulation = await engine(scene);
    const { castRay, castShape, overlap } = simulation.api!;
    const ray = (at: number): number | Promise<number> => castRay(origins[at], directions[at], RAY_LENGTH);
    const time = async (label: string, count: number, ask: typeof ray): Promise<Result> => {
      let found = 0;
      const times = await timeWarm(
        async () => (found = await total(count, ask)),
        () => simulation.step(1),
      );
      return { label: `${count} ${label}`, times, note: `${found} found` };
    };
    const results = [await time('rays, one by one', SINGLES, ray)];
    for (const probe of Object.keys(PROBES) as ProbeName[]) {
      results.push(
        await time(`${probe} casts`, SINGLES, (at) => castShape(probe, origins[at], directions[at], CAST_LENGTH)),
        await time(`${probe} overlaps`, SINGLES, (at) => overlap(probe, origins[at])),
      );
    }
    return [
      ...results,
      ...(options
        ? await timeScreeOnly(scene, options, origins, directions)
        : [await time('rays, in bulk', BATCH, ray)]),
    ];
  },
};

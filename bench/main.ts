import { availableParallelism, cpus } from 'node:os';
import { cac } from 'cac';
import type { Trial } from '../scenes/definition.ts';
import { SCENES } from '../scenes/index.ts';
import { ownDevice } from '../src/backends/gpu/device.ts';
import type { WorldOptions } from '../src/index.ts';
import { compareAccuracy } from './accuracy.ts';
import { scree } from './engines/scree.ts';
import { compareGames } from './games.ts';
import { checkGpu } from './gpu-checks.ts';
import { compareGravity } from './gravity.ts';
import { compareLoading } from './loading.ts';
import { compareParticles } from './particles.ts';
import { compareRays } from './rays.ts';
import type { Contestant } from './scoreboard.ts';
import { compareStepping } from './stepping.ts';

const ours = (name: string, options: WorldOptions): Contestant => ({
  name: `Scree, ${name}`,
  engine: scree(options),
  playsGames: true,
  options,
});

/** Peers are loaded only when asked for, so the GPU bundle runs without them. */
const CONTESTANTS: Record<string, () => Promise<Contestant>> = {
  havok: async () => ({ name: 'Havok', engine: (await import('./engines/havok.ts')).havok, isPeer: true }),
  rapier: async () => ({
    name: 'Rapier',
    engine: (await import('./engines/rapier.ts')).rapier,
    isPeer: true,
    playsGames: true,
  }),
  cpu1: async () => ours('1 thread', { backend: 'cpu', threads: 1 }),
  cpu: async () => ours('CPU', { backend: 'cpu' }),
  gpu: async () => {
    const info = (await ownDevice(false))?.adapterInfo;
    console.log(
      `GPU: ${info?.description}${info?.isFallbackAdapter ? ' (software: its times say nothing of a GPU)' : ''}`,
    );
    return { ...ours('GPU', { backend: 'gpu' }), batch: 10 };
  },
};

function pick<T>(what: string, table: ReadonlyMap<string, T>, names: unknown): [string, T][] {
  return String(names)
    .split(',')
    .map((name) => {
      const found = table.get(name);
      if (!found) throw new Error(`There is no ${what} ${name}; use ${[...table.keys()].join(', ')}`);
      return [name, found];
    });
}

const { options } = cac('npm run bench --')
  .option('--scenes <names>', 'Scenes to step, with commas between', {
    default: 'gas,sphere-pile,box-pile,pyramids,hull-pile,compound-pile,terrain',
  })
  .option('--ray-scenes <names>', 'Scenes to cast rays into', { default: 'gas,terrain' })
  .option('--rays <count>', 'Rays in a batch', { default: 10_000 })
  .option('--sizes <counts>', 'Numbers of bodies', { default: '1000,10000' })
  .option('--engines <names>', `Of ${Object.keys(CONTESTANTS).join(', ')}; peers first`, {
    default: 'havok,rapier,cpu1,cpu',
  })
  .option('--seed <number>', 'Seed of the scenes', { default: 1 })
  .option('--triangles <count>', 'Size of the mesh to load', { default: 1_000_000 })
  .option('--stars <counts>', 'Numbers of bodies under mutual gravity', { default: '100000' })
  .option('--particles <counts>', 'Numbers of particles', { default: '1000000' })
  .option('--only <parts>', 'Parts of the benchmark to run, such as stepping,rays')
  .option('--accuracy', 'Print the accuracy table instead of timing')
  .option('--check', 'First check the GPU back end against itself and the CPU')
  .help()
  .parse();

const countsOf = (list: unknown): number[] => String(list).split(',').map(Number);

type Part = (contestants: readonly Contestant[]) => Promise<void>;

/** Runs a comparison for each of these scenes at each size. */
function overScenes(
  names: unknown,
  compare: (title: string, trial: Trial, contestants: readonly Contestant[]) => Promise<void>,
): Part {
  return async (contestants) => {
    for (const size of countsOf(options.sizes))
      for (const [name, make] of pick('scene', SCENES, names))
        await compare(`${name}, ${size} bodies`, make(size, options.seed), contestants);
  };
}

function overCounts(
  counts: unknown,
  compare: (count: number, seed: number, contestants: readonly Contestant[]) => Promise<void>,
): Part {
  return async (contestants) => {
    for (const count of countsOf(counts)) await compare(count, options.seed, contestants);
  };
}

const PARTS = new Map<string, Part>([
  ['stepping', overScenes(options.scenes, compareStepping)],
  [
    'rays',
    overScenes(options.rayScenes, (title, trial, contestants) =>
      compareRays(`${options.rays} rays into ${title}`, trial, options.rays, options.seed, contestants),
    ),
  ],
  ['loading', (contestants) => compareLoading(options.triangles, contestants)],
  ['games', overCounts(options.sizes, compareGames)],
  ['gravity', overCounts(options.stars, compareGravity)],
  ['particles', overCounts(options.particles, compareParticles)],
]);

async function compareSpeed(contestants: readonly Contestant[]): Promise<void> {
  for (const [, part] of pick('part', PARTS, options.only ?? [...PARTS.keys()])) await part(contestants);
}

if (!options.help) {
  console.log(`Node ${process.version}, ${availableParallelism()} cores (${process.arch}, ${cpus()[0]?.model})`);
  const makers = pick('engine', new Map(Object.entries(CONTESTANTS)), options.engines);
  const contestants = await Promise.all(makers.map(([, make]) => make()));
  if (options.check && !(await checkGpu())) process.exitCode = 1;
  await (options.accuracy ? compareAccuracy(contestants) : compareSpeed(contestants));
}

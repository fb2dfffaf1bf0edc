import { availableParallelism, cpus } from 'node:os';
import { cac } from 'cac';
import { SCENES } from '../scenes/index.ts';
import { ownDevice } from '../src/backends/gpu/device.ts';
import { compareAccuracy } from './accuracy.ts';
import { scree } from './engines/scree.ts';
import { checkGpu } from './gpu-checks.ts';
import { compareLoading } from './loading.ts';
import { compareRays } from './rays.ts';
import type { Contestant } from './scoreboard.ts';
import { compareStepping } from './stepping.ts';

/** Peers are loaded only when asked for, so the GPU bundle runs without them. */
const CONTESTANTS: Record<string, () => Promise<Contestant>> = {
  havok: async () => ({ name: 'Havok', engine: (await import('./engines/havok.ts')).havok, isPeer: true }),
  rapier: async () => ({ name: 'Rapier', engine: (await import('./engines/rapier.ts')).rapier, isPeer: true }),
  cpu1: async () => ({ name: 'Scree, 1 thread', engine: scree({ backend: 'cpu', threads: 1 }) }),
  cpu: async () => ({ name: 'Scree, CPU', engine: scree({ backend: 'cpu' }) }),
  gpu: async () => {
    const info = (await ownDevice(false))?.adapterInfo;
    console.log(
      `GPU: ${info?.description}${info?.isFallbackAdapter ? ' (software: its times say nothing of a GPU)' : ''}`,
    );
    return { name: 'Scree, GPU', engine: scree({ backend: 'gpu' }), batch: 10 };
  },
};

function pick<T>(what: string, table: ReadonlyMap<string, T>, names: unknown): [string, T][] {
  return String(names)
    .split(',')
    .filter((name) => name !== 'none')
    .map((name) => {
      const found = table.get(name);
      if (!found) throw new Error(`There is no ${what} ${name}; use ${[...table.keys()].join(', ')}`);
      return [name, found];
    });
}

const { options } = cac('npm run bench --')
  .option('--scenes <names>', 'Scenes to step, with commas between, or none', {
    default: 'gas,sphere-pile,box-pile,pyramids,hull-pile,compound-pile,terrain',
  })
  .option('--ray-scenes <names>', 'Scenes to cast rays into', { default: 'gas,terrain' })
  .option('--rays <count>', 'Rays in a batch', { default: 10_000 })
  .option('--sizes <counts>', 'Numbers of bodies', { default: '1000,10000' })
  .option('--engines <names>', `Of ${Object.keys(CONTESTANTS).join(', ')}; peers first`, {
    default: 'havok,rapier,cpu1,cpu',
  })
  .option('--seed <number>', 'Seed of the scenes', { default: 1 })
  .option('--triangles <count>', 'Size of the mesh to load, or 0', { default: 1_000_000 })
  .option('--accuracy', 'Print the accuracy table instead of timing')
  .option('--check', 'First check the GPU back end against itself and the CPU')
  .help()
  .parse();

async function compareSpeed(contestants: readonly Contestant[]): Promise<void> {
  const { rays, seed, triangles } = options;
  for (const size of String(options.sizes).split(',').map(Number)) {
    for (const [name, make] of pick('scene', SCENES, options.scenes)) {
      await compareStepping(`${name}, ${size} bodies`, make(size, seed), contestants);
    }
    for (const [name, make] of pick('scene', SCENES, options.rayScenes)) {
      await compareRays(`${rays} rays into ${name}, ${size} bodies`, make(size, seed), rays, seed, contestants);
    }
  }
  if (triangles > 0) await compareLoading(triangles, contestants);
}

if (!options.help) {
  console.log(`Node ${process.version}, ${availableParallelism()} cores (${process.arch}, ${cpus()[0]?.model})`);
  const makers = pick('engine', new Map(Object.entries(CONTESTANTS)), options.engines);
  const contestants = await Promise.all(makers.map(([, make]) => make()));
  if (options.check && !(await checkGpu())) process.exitCode = 1;
  await (options.accuracy ? compareAccuracy(contestants) : compareSpeed(contestants));
}

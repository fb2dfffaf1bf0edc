import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { cac } from 'cac';
import { checkOnGpu } from '../scenes/gpu-checks.ts';
import { SCENES } from '../scenes/index.ts';
import { ownDevice } from '../src/backends/gpu/device.ts';
import { compareAccuracy } from './accuracy.ts';
import { ENGINES, type EngineEntry } from './engines/index.ts';
import type { Host } from './hosts/host.ts';
import { childProcesses, serveJob, thisProcess } from './hosts/node.ts';
import { SUITES, LIBRARY } from './suites/index.ts';
import type { Job, Suite } from './suites/suite.ts';
import { plotOf } from './plot.ts';
import { printCase, rowsOf, type Row } from './report.ts';

const HOSTS = new Map<string, () => Promise<Host>>([
  ['node', async () => childProcesses],
  ['chromium', async () => (await import('./hosts/chromium.ts')).chromiumPages()],
  ['here', async () => thisProcess],
]);
const DOWNLOAD = 'download';

const { options } = cac('npm run bench --')
  .option('--only <suites>', 'Suites to run, with commas between', { default: [...SUITES.keys(), DOWNLOAD].join() })
  .option('--scenes <names>', 'Scenes to step', {
    default:
      'gas,sphere-pile,box-pile,pyramids,hull-pile,compound-pile,ellipsoid-pile,terrain,scan,logs,rocks,tiles,dominoes,stairs,spread,slab,drum,fan,trench,town,forest,debris',
  })
  .option('--sizes <counts>', 'Numbers of bodies', { default: '100,1000,10000,100000' })
  .option('--engines <names>', `Of ${[...ENGINES.keys()].join(', ')}`, { default: 'havok,rapier,jolt,cpu1,cpu' })
  .option('--host <name>', 'node (a process for each figure), chromium, or here (one process)', { default: 'node' })
  .option('--seed <number>', 'Seed of the scenes', { default: 1 })
  .option('--triangles <counts>', 'Sizes of the mesh to prepare', { default: 1_000_000 })
  .option('--stars <counts>', 'Numbers of bodies under mutual gravity', { default: 100_000 })
  .option('--particles <counts>', 'Numbers of particles', { default: 1_000_000 })
  .option('--profile', 'Print the time in each kernel')
  .option('--plot <file>', 'Write step time against body count as SVG')
  .option('--accuracy', 'Print the accuracy table instead of timing')
  .option('--budgets', 'Count what predicts speed on a GPU instead of timing')
  .option('--check', 'First check the GPU back end against itself and the CPU')
  .help()
  .parse();

function pick<T>(what: string, table: ReadonlyMap<string, T>, names: unknown): [string, T][] {
  return String(names)
    .split(',')
    .map((name) => {
      if (!table.has(name)) throw new Error(`There is no ${what} ${name}; use ${[...table.keys()].join(', ')}`);
      return [name, table.get(name)!];
    });
}

const sceneNames = (): string[] => pick('scene', SCENES, options.scenes).map(([name]) => name);
const sizesOf = (flag: Suite['sizes']): number[] =>
  String(options[flag] ?? 0)
    .split(',')
    .map(Number);

type NamedEngine = readonly [string, Pick<EngineEntry, 'title' | 'role'>];

function enginesFor({ peers, library }: Suite, engines: readonly NamedEngine[]): NamedEngine[] {
  const supported = engines.filter(([name, { role }]) => role === 'scree' || (peers?.includes(name) ?? true));
  const isCompared = library && engines.some(([, { role }]) => role !== 'scree');
  return isCompared ? [[LIBRARY, { title: library.title, role: 'baseline' }], ...supported] : supported;
}

/** An engine that fails, as a peer may for lack of memory, is reported, and the rest go on. */
async function runCase(
  host: Host,
  suite: Suite,
  which: Omit<Job, 'engine'>,
  engines: readonly NamedEngine[],
): Promise<Row[]> {
  const rows: Row[] = [];
  const failures: string[] = [];
  for (const [engine, entry] of engines) {
    const [job, results] = [{ ...which, engine }, []] as [Job, Awaited<ReturnType<Host['run']>>];
    try {
      for (let start = 0; start < (suite.starts ?? 1); start++) results.push(...(await host.run(job)));
      rows.push(...rowsOf(job, entry, results));
    } catch (error) {
      failures.push(
        `  ${entry.title} failed at ${job.scene}, ${job.size}: ${(error as Error).message.slice(0, 160).split('\n')[0]}`,
      );
      if (entry.role === 'scree') process.exitCode = 1;
    }
  }
  printCase(rows, options.profile);
  for (const failure of failures) console.log(failure);
  return rows;
}

async function compareSpeed(host: Host, engines: readonly NamedEngine[]): Promise<void> {
  const rows: Row[] = [];
  for (const [name, suite] of pick('suite', new Map([...SUITES, [DOWNLOAD, undefined]]), options.only)) {
    if (!suite) await (await import('./download.ts')).printDownload();
    else
      for (const scene of suite.scenes ?? sceneNames())
        for (const size of sizesOf(suite.sizes))
          rows.push(
            ...(await runCase(
              host,
              suite,
              { suite: name, scene, size, seed: options.seed },
              enginesFor(suite, engines),
            )),
          );
  }
  if (options.plot) writeFileSync(options.plot, plotOf(rows));
}

async function checkEveryScene(): Promise<void> {
  for (const [name, make] of SCENES) {
    const { isGood, text } = await checkOnGpu(make(20_000, 7), { backend: 'gpu' }, 300);
    console.log(`${isGood ? 'ok  ' : 'FAIL'} ${name}: ${text}`);
    if (!isGood) process.exitCode = 1;
  }
}

async function describeGpu(): Promise<string> {
  const info = (await ownDevice(false))?.adapterInfo;
  return `GPU: ${info?.description}${info?.isFallbackAdapter ? ' (software: its times say nothing of a GPU)' : ''}`;
}

if (!(await serveJob()) && !options.help) {
  const engines = pick('engine', ENGINES, options.engines);
  const host = await pick('host', HOSTS, options.host)[0][1]();
  console.log(`${host.title}, ${availableParallelism()} cores (${process.arch}, ${cpus()[0]?.model})`);
  if (engines.some(([name]) => name === 'gpu') && options.host !== 'chromium') console.log(await describeGpu());
  if (options.check) await checkEveryScene();
  if (options.accuracy) await compareAccuracy(engines.map(([, entry]) => entry));
  else if (options.budgets)
    for (const size of sizesOf('sizes'))
      await (
        await import('./budgets.ts')
      ).printBudgets(
        sceneNames(),
        size,
        options.seed,
        engines.some(([name]) => name === 'gpu'),
      );
  else await compareSpeed(host, engines);
  await host.close?.();
}

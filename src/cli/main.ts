#!/usr/bin/env node
import * as v from 'valibot';
import { cac } from 'cac';
import { BENCH_SCENES, LARGEST_SIZE } from '../../scenes/benchmark.ts';
import { SCENES } from '../../scenes/index.ts';
import { check, mustBe, record, whole } from '../input/schema.ts';
import { MAX_BODIES } from '../options/bodies.ts';
import { sceneOptions } from '../options/world.ts';
import { bench, type BenchFlags } from './bench.ts';
import { runScene, type RunOptions } from './run.ts';

const flags = record({
  steps: whole(0, 1e9),
  bodies: whole(1, MAX_BODIES),
  seed: whole(0, 2 ** 32 - 1),
  backend: sceneOptions.entries.backend,
  threads: sceneOptions.entries.threads,
  out: v.optional(v.string(mustBe('a file name'))),
  json: v.optional(v.boolean(mustBe('given once, with no value'))),
});

const benchFlags = record({
  scenes: v.string(mustBe('names with commas between')),
  bodies: flags.entries.bodies,
  backend: flags.entries.backend,
  threads: flags.entries.threads,
});

const cli = cac('scree').help();
cli
  .command('run <scene>', `Simulate a scene file, a .gltf or .glb file, or one of ${[...SCENES.keys()].join(', ')}`)
  .option('--steps <count>', 'Steps to take', { default: 300 })
  .option('--backend <name>', 'auto, gpu or cpu')
  .option('--threads <count>', 'CPU threads')
  .option('--bodies <count>', 'Size of a built-in scene', { default: 10_000 })
  .option('--seed <number>', 'Seed of a built-in scene', { default: 1 })
  .option('--out <file>', 'Write the final state as a scene file')
  .option('--json', 'Print the summary as JSON, with no progress bar')
  .action((scene: string, { '--': _, ...options }: RunOptions & { '--': unknown }) => {
    check('options', flags, options);
    return runScene(scene, options);
  });
cli
  .command('bench', 'Check the GPU for races, time some scenes at rising sizes, and print a table')
  .option('--scenes <names>', 'Built-in scenes', { default: BENCH_SCENES.join() })
  .option('--bodies <count>', 'The largest size', { default: LARGEST_SIZE })
  .option('--backend <name>', 'auto, gpu or cpu')
  .option('--threads <count>', 'CPU threads')
  .action(({ '--': _, ...options }: BenchFlags & { '--': unknown }) => {
    check('options', benchFlags, options);
    return bench(options);
  });

try {
  const { args, options } = cli.parse(process.argv, { run: false });
  if (cli.matchedCommand) await cli.runMatchedCommand();
  else if (args.length > 0) throw new Error(`unknown command ${args[0]}; see scree --help`);
  else if (!options.help) cli.outputHelp();
} catch (error) {
  console.error(`scree: ${(error as Error).message}`);
  process.exitCode = 1;
}

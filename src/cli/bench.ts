import { runBenchmark } from '../../scenes/benchmark.ts';
import { SCENES } from '../../scenes/index.ts';
import { InputError, type WorldOptions } from '../index.ts';

export interface BenchFlags extends Pick<WorldOptions, 'backend' | 'threads'> {
  readonly scenes: string;
  readonly bodies: number;
}

export async function bench({ backend, threads, scenes: names, bodies }: BenchFlags): Promise<void> {
  const scenes = names.split(',');
  const unknown = scenes.find((name) => !SCENES.has(name));
  if (unknown !== undefined) throw new InputError(`there is no scene called "${unknown}"; see scree --help`);
  const { text, hasPassed } = await runBenchmark({
    world: { backend, threads },
    scenes,
    bodies,
    onProgress: (done, total, doing) => console.error(`[${done}/${total}] ${doing}`),
  });
  console.log(text);
  if (!hasPassed) process.exitCode = 1;
}

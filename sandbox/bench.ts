/** The page that runs the benchmark. Its address may have `scenes` and `bodies`, as `scree bench` does. */
import { BENCH_SCENES, LARGEST_SIZE, runBenchmark } from '../scenes/benchmark.ts';
import { SCENES } from '../scenes/index.ts';
import { element, showError } from './page.ts';

const [start, copy] = ['start', 'copy'].map(element<HTMLButtonElement>);

async function run(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const scenes = query.get('scenes')?.split(',') ?? BENCH_SCENES;
  const bodies = Number(query.get('bodies') ?? LARGEST_SIZE);
  const unknown = scenes.find((name) => !SCENES.has(name));
  if (unknown !== undefined) throw new Error(`There is no scene called ${unknown}`);
  if (!Number.isInteger(bodies) || bodies < 1 || bodies > LARGEST_SIZE)
    throw new Error(`The bodies must be a whole number from 1 to ${LARGEST_SIZE}`);
  const { text } = await runBenchmark({
    world: { backend: element<HTMLSelectElement>('backend').value as 'auto' | 'cpu' },
    scenes,
    bodies,
    onProgress(value, max, doing) {
      Object.assign(element('progress'), { max, value });
      element('engine').textContent = doing;
    },
  });
  element('report').textContent = `${text}\n\n${navigator.userAgent}`;
  copy.disabled = false;
}

start.addEventListener('click', async () => {
  start.disabled = true;
  await run().catch(showError);
  start.disabled = false;
});
copy.addEventListener('click', () => navigator.clipboard.writeText(element('report').textContent).catch(showError));

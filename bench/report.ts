import type { Entry } from './contestants.ts';
import type { Job, Result } from './parts/part.ts';
import { median } from './timing.ts';

/** One engine's figures for one piece of work. */
export interface Row extends Omit<Job, 'seed'>, Omit<Result, 'times'>, Pick<Entry, 'title' | 'role'> {
  readonly median: number;
  readonly slowest: number;
}

/** Joins the times of each piece of work over several starts. */
export function rowsOf(job: Job, { title, role }: Pick<Entry, 'title' | 'role'>, results: readonly Result[]): Row[] {
  return [...new Set(results.map(({ work }) => work))].map((work) => {
    const alike = results.filter((result) => result.work === work);
    const times = alike.flatMap((result) => result.times);
    const { times: _, ...rest } = alike[0];
    return { ...job, ...rest, title, role, median: median(times), slowest: Math.max(...times) };
  });
}

/** Prints one case, with Scree's speed as a multiple of the fastest rival's. */
export function printCase(rows: readonly Row[], showsProfiles: boolean): void {
  for (const work of new Set(rows.map((row) => row.work))) {
    const alike = rows.filter((row) => row.work === work);
    const [{ part, scene, size }] = alike;
    console.log(`\n${[part, ...(size ? [scene, size] : []), ...(work ? [work] : [])].join(', ')}`);
    const rival = Math.min(...alike.filter(({ role }) => role === 'rival').map((row) => row.median));
    for (const { title, role, median: time, slowest, bytes, remark = '', profile } of alike) {
      const ratio = role === 'ours' && rival < Infinity ? `${(rival / time).toFixed(2)}x` : '';
      const figures = `${time.toFixed(3).padStart(9)} ms (slowest ${slowest.toFixed(2)})`;
      const memory = bytes === undefined ? '' : `${(bytes / 1e6).toFixed(0)} MB`;
      console.log(`  ${title.padEnd(18)}${figures.padEnd(32)}${ratio.padEnd(8)}${memory.padEnd(8)}${remark}`.trimEnd());
      if (profile && showsProfiles) console.log(`    ${profile}`);
    }
  }
}

import type { EngineEntry } from './engines/index.ts';
import type { Job, Result } from './suites/suite.ts';
import { median } from './timing.ts';

/** One engine's results for one measurement. */
export interface Row extends Omit<Job, 'seed'>, Omit<Result, 'times'>, Pick<EngineEntry, 'title' | 'role'> {
  readonly time: number;
  readonly slowest: number;
}

/** Pools the times of each measurement over several process starts. */
export function rowsOf(
  job: Job,
  { title, role }: Pick<EngineEntry, 'title' | 'role'>,
  results: readonly Result[],
): Row[] {
  return [...new Set(results.map(({ label }) => label))].map((label) => {
    const matching = results.filter((result) => result.label === label);
    const times = matching.flatMap((result) => result.times);
    const { times: _, ...rest } = matching[0];
    const time = rest.isMean ? times.reduce((sum, each) => sum + each) / times.length : median(times);
    return { ...job, ...rest, title, role, time, slowest: Math.max(...times) };
  });
}

/** Prints one case, with Scree's speed as a multiple of the fastest baseline's. */
export function printCase(rows: readonly Row[], showsProfiles: boolean): void {
  for (const label of new Set(rows.map((row) => row.label))) {
    const matching = rows.filter((row) => row.label === label);
    const [{ suite, scene, size }] = matching;
    console.log(`\n${[suite, ...(size ? [scene, size] : []), ...(label ? [label] : [])].join(', ')}`);
    const baseline = Math.min(...matching.filter(({ role }) => role === 'baseline').map((row) => row.time));
    for (const { title, role, time, slowest, bytes, note = '', profile } of matching) {
      const ratio = role === 'scree' && baseline < Infinity ? `${(baseline / time).toFixed(2)}x` : '';
      const figures = `${time.toFixed(3).padStart(9)} ms (slowest ${slowest.toFixed(2)})`;
      const memory = bytes === undefined ? '' : `${(bytes / 1e6).toFixed(0)} MB`;
      console.log(`  ${title.padEnd(18)}${figures.padEnd(32)}${ratio.padEnd(8)}${memory.padEnd(8)}${note}`.trimEnd());
      if (profile && showsProfiles) console.log(`    ${profile}`);
    }
  }
}

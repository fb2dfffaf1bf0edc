/** Runs in Chromium. */
import { measure } from '../parts/index.ts';
import type { Job, Platform } from '../parts/part.ts';

const used = async (): Promise<number> =>
  (
    await (
      performance as unknown as { measureUserAgentSpecificMemory(): Promise<{ bytes: number }> }
    ).measureUserAgentSpecificMemory()
  ).bytes;

const platform: Platform = {
  dist: '/dist/',
  // WebAssembly's memory never shrinks, so what a page holds is close to its peak.
  async watchMemory() {
    const before = await used();
    return async () => (await used()) - before;
  },
};

Object.assign(globalThis, { measure: (job: Job) => measure(job, platform) });

import type { Backend } from '../../backends/backend.ts';
import { run } from '../../pipeline/commands.ts';
import { PAGE, type PagedArray } from '../../shapes/heightfields/paged-array.ts';

const PAGES_PER_JOB = 1024;
/** A row's number, and its four words. */
const RECORD_WORDS = 5;

/**
 * Makes room to send the pages that a version has written to its rows in `geometry`, and returns what sends them. They
 * are scattered, so one kernel writes them all.
 */
export function preparePages(backend: Backend, firstRow: number, words: PagedArray): () => void {
  const pages = [...words.written];
  const records = new Uint32Array((Math.min(pages.length, PAGES_PER_JOB) * RECORD_WORDS * PAGE) / 4);
  backend.reserve('readSlots', records.length);
  return () => {
    for (let done = 0; done < pages.length; done += PAGES_PER_JOB) {
      let end = 0;
      for (const page of pages.slice(done, done + PAGES_PER_JOB)) {
        const values = new Uint32Array(words.pageAt(page).buffer);
        for (let at = 0; at < values.length; at++) {
          if (at % 4 === 0) records[end++] = firstRow + (PAGE * page + at) / 4;
          records[end++] = values[at];
        }
      }
      const readSlots = new Uint8Array(records.buffer, 0, 4 * end);
      backend.run({ uploads: { readSlots }, commands: [run('writeRows', end / RECORD_WORDS)] });
    }
  };
}

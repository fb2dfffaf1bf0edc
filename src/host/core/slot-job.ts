import type { Backend, Job } from '../../backends/backend.ts';
import { run, type KernelName } from '../../pipeline/commands.ts';

/** A job that runs a kernel for each of these words, or `count` times, with them in `readSlots`. It makes room for them. */
export function jobOver(
  backend: Backend,
  kernel: KernelName,
  words: Uint32Array,
  argument = 0,
  uploads: Job['uploads'] = {},
  count = words.length,
): Job {
  backend.reserve('readSlots', words.length);
  return {
    uploads: { ...uploads, readSlots: new Uint8Array(words.buffer) },
    commands: [run(kernel, count, argument)],
  };
}

import { analyse } from '../emit/analysis.ts';
import type { LoweredKernel } from '../lower/module.ts';
import { buffersOf } from './buffers.ts';
import { Control, EXIT } from './control.ts';
import { Memory } from './memory.ts';
import { Values } from './values.ts';

/** A WGSL module that has the kernel's buffers, and one function. */
export function printKernel(name: string, kernel: LoweredKernel, interleaved: ReadonlySet<number>): string {
  const { body } = kernel;
  const { uses, liveVariables } = analyse(body, 1);
  const buffers = buffersOf(kernel, interleaved);
  const values = new Values(uses);
  new Control(values, new Memory(values, buffers), liveVariables, body).body(body);
  return [
    ...Array.from(buffers.values(), ({ declaration }) => declaration),
    ...Array.from(values.tables, ([words, table]) => `const ${table}=array<u32,${words.length}>(${words});`),
    `fn ${name}(invocation:u32,argument:u32){var ${EXIT}=0;${values.text}}`,
  ].join('');
}

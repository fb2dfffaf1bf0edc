import type { CompileOptions } from '../../options/world.ts';
import { run } from '../../pipeline/commands.ts';
import type { HostState } from './state.ts';

const EDITS_AND_READS = (
  ['applyEdits', 'discardInactiveGrid', 'writeRows', 'writePartNodes', 'readBodies', 'writePoses'] as const
).map((kernel) => run(kernel, 1));

export async function compileShaders(state: HostState, { all = false, onProgress }: CompileOptions): Promise<void> {
  const { backend, bodies, stepper } = state;
  bodies.edits.flush();
  await backend.compile([...stepper.jobsFor(state).whole.commands, ...EDITS_AND_READS], all, onProgress);
}

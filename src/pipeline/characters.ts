/** The order of the kernels that move characters, before a step's first pass. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { run, when } from './commands.ts';
import { queryGridCommands } from './queries.ts';

export function characterCommands(kinds: number): Command[] {
  const moving: Range = { to: Counter.movingCharacters, pool: 'characters' };
  return [
    ...when(Counter.movingCharacters, 'common', [
      ...queryGridCommands(kinds, 'predicted'),
      run('moveCharacters', moving),
    ]),
    run('applyMoves', moving),
    run('weighCharacters', moving),
    run('finishMoves', moving),
  ];
}

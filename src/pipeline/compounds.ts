/** The order of the kernels that find the pairs of compounds' parts, and reduce their contacts. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { ACTIVE_PAIRS, allocatePairs, hasCompounds, run, when } from './commands.ts';

/** After the pairs have been classified. `filter` is the joints' collision filter, which new pairs need too. */
export function childPairCommands(kinds: number, filter: Command[]): Command[] {
  if (!hasCompounds(kinds)) return [];
  const oldPairs: Range = { to: Counter.oldPairs, pool: 'pairs' };
  return when(Counter.staleCompoundPairs, 'common', [
    run('linkChildPairs', ACTIVE_PAIRS),
    run('walkCompounds', ACTIVE_PAIRS, 0),
    ...allocatePairs(),
    run('walkCompounds', oldPairs, 1),
    run('unlinkChildPairs', oldPairs),
    run('addChildPairs', { to: Counter.newChildPairs, pool: 'pairs', share: 1 / 8 }),
    ...filter,
    run('classifyPairs', ACTIVE_PAIRS, 1),
  ]);
}

export function childContactCommands(kinds: number): Command[] {
  return hasCompounds(kinds) ? [run('listChildContacts', ACTIVE_PAIRS), run('reduceChildContacts', ACTIVE_PAIRS)] : [];
}

/** The order of the kernels that find the pairs of compounds' parts, and reduce their contacts. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { ACTIVE_PAIRS, allocatePairs, hasCompounds, run, when, wholeIf } from './commands.ts';

/** After an edit, a compound pair may need its inactive child pairs too. */
const CHILD_PAIRS = wholeIf(Counter.wakeEdited, ACTIVE_PAIRS);

/** After the pairs have been classified. `filter` is the joints' collision filter, which new pairs need too. */
export function childPairCommands(kinds: number, filter: Command[]): Command[] {
  if (!hasCompounds(kinds)) return [];
  const stale: Range = { to: Counter.staleCompoundPairs, pool: 'pairs', share: 1 / 2 };
  const newPairs: Range = { to: Counter.newChildPairs, pool: 'pairs', share: 1 / 8 };
  return [
    run('linkChildPairs', CHILD_PAIRS),
    ...when(Counter.staleCompoundPairs, 'common', [
      run('walkCompounds', stale, 0),
      ...allocatePairs(),
      run('walkCompounds', { ...stale, to: Counter.secondWalks }, 1),
      run('addChildPairs', newPairs),
      ...filter,
      run('classifyChildPairs', newPairs),
    ]),
  ];
}

/** `ghostRemoval`, with what compounds need before it and after it. */
export function withChildContacts(kinds: number, ghostRemoval: Command[]): Command[] {
  if (!hasCompounds(kinds)) return ghostRemoval;
  const touching: Range = { to: Counter.touchingCompoundPairs, pool: 'pairs', share: 1 / 2 };
  return [
    run('listChildContacts', CHILD_PAIRS),
    run('listChildSurfaces', touching),
    ...ghostRemoval,
    run('dropOwnGhosts', touching),
    run('reduceChildContacts', touching),
  ];
}

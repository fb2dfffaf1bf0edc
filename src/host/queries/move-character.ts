import type { Eventually } from '../../backends/eventually.ts';
import type { CharacterMove } from '../../options/characters.ts';
import { run } from '../../pipeline/commands.ts';
import type { Characters } from '../characters/characters.ts';
import { reportJob, stateOf, type CharacterState } from '../characters/reads.ts';
import type { QueryContext } from './context.ts';

/** Finds one character's move now, with the kernel that a step uses. The next step makes the move. */
export function moveCharacter(
  queries: QueryContext,
  characters: Characters,
  slot: number,
  move: CharacterMove,
): Eventually<CharacterState> {
  characters.move('moveCharacter', [slot], move);
  const [request, report] = [characters.take(), reportJob(queries.backend, characters, [slot])];
  const job = queries.job('moveCharacter', {}, 'predicted', {
    uploads: { moves: request.uploads.moves, readSlots: report.uploads.readSlots },
    commands: [...request.commands, run('moveCharacters', 1, characters.indexOf(slot)), ...report.commands],
  });
  return queries.backend.fetch(job, { buffer: 'characterReports', elements: 1, decode: stateOf });
}

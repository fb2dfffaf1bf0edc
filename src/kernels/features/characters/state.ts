import { defineStage } from '../../core/stage.ts';
import { Character, CharacterReport, Move, Obstacle } from './schemas.ts';

export const Characters = defineStage({
  buffers: {
    characters: { element: Character, zeroed: true, saved: true },
    moves: { element: Move },
    characterReports: { element: CharacterReport },
  },
  counters: {
    /** The number of records, if any has a move for the next step. */
    movingCharacters: { reset: 0 },
  },
  records: { Character, CharacterReport, Move, Obstacle },
});

/** Characters, as a snapshot holds them: the first `KEPT_WORDS` of each record. */
import { Character, Move } from '../../generated/layout.ts';
import { KEPT_WORDS, MoveState } from '../../kernels/features/characters/constants.ts';
import { slotOfId, type SavedIds } from '../core/ids.ts';
import { ensure } from './contents.ts';

export function savedCharacters(records: Uint32Array): Uint32Array {
  const kept = new Uint32Array((records.length / Character.words) * KEPT_WORDS);
  for (let at = 0, from = 0; at < kept.length; at += KEPT_WORDS, from += Character.words)
    kept.set(records.subarray(from, from + KEPT_WORDS), at);
  return kept;
}

export function checkCharacters(kept: Uint32Array, { bySlot }: SavedIds): void {
  ensure(kept.length % KEPT_WORDS === 0, 'characters');
  const taken = new Set<number>();
  for (let at = 0; at < kept.length; at += KEPT_WORDS) {
    const id = kept[at + Character.asked + Move.id];
    ensure(id === 0 || (bySlot[slotOfId(id)] === id && !taken.has(id)), 'characters');
    ensure(kept[at + Character.state] <= MoveState.found, 'characters');
    taken.add(id);
  }
}

/** The `characters` buffer, with nothing to report. A body is written whole, so a crouch starts again at its next move. */
export function restoredCharacters(kept: Uint32Array): Uint32Array {
  const records = new Uint32Array((kept.length / KEPT_WORDS) * Character.words);
  for (let at = 0, to = 0; at < kept.length; at += KEPT_WORDS, to += Character.words)
    records.set(kept.subarray(at, at + KEPT_WORDS), to);
  return records;
}

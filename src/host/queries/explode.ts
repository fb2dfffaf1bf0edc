import { Blast } from '../../generated/layout.ts';
import type { Explosion } from '../../options/blasts.ts';
import { hasCompounds, run } from '../../pipeline/commands.ts';
import { writeLocation } from '../core/locations.ts';
import { Records } from '../core/records.ts';
import type { QueryContext } from './context.ts';

export function explode(queries: QueryContext, { position, radius, impulse, mask = 0xffffffff }: Explosion): void {
  const { backend, bodies } = queries;
  const { slotCount } = bodies.ids;
  const record = new Records(Blast.words);
  writeLocation(record.floats, Blast.position, Blast.remainder, position);
  record.floats[Blast.radius] = radius;
  record.floats[Blast.impulse] = impulse / bodies.scale.unit;
  record.words[Blast.mask] = mask;
  backend.reserve('blast', 1);
  backend.reserve('pushes', slotCount);
  const commands = [run('exposeToBlast', slotCount), run('applyPushes', slotCount)];
  backend.run(
    queries.job('explode', {}, hasCompounds(bodies.history.kinds), { uploads: { blast: record.bytes() }, commands }),
  );
  queries.invalidate();
}

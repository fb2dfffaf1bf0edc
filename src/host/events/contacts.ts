import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Counter, Report } from '../../generated/layout.ts';
import { ListCounter, NONE } from '../../kernels/core/constants.ts';
import { CONTACTS, PAIRS, run } from '../../pipeline/commands.ts';
import { Table } from '../core/table.ts';

/** The contacts of the last step, ordered by body. Speculative contacts are included, with a negative depth. */
export interface Contacts {
  /** Two ids for each contact; 0 stands for a wall of the bounds. */
  bodies: Uint32Array;
  /** For each of those, which part of a compound or triangle of a mesh; otherwise 0. */
  children: Uint32Array;
  /** The centre of pressure. */
  points: Float64Array;
  /** From the first body to the second. */
  normals: Float32Array;
  /** The overlap that the step started from, in metres. */
  depths: Float32Array;
  /** The normal force at the end of the step, in newtons. It excludes the impulse of an impact. */
  forces: Float32Array;
}

function decodeContacts(floats: Float32Array, count: number): Contacts {
  const { a, b, childA, childB, point, remainder, normal, depth, force, words } = Report;
  // Walls share the id 0, so their normals tell them apart.
  const table = new Table(floats, words, count)
    .without(childA, NONE)
    .sortBy(a, b, childA, childB, normal, normal + 1, normal + 2);
  return {
    bodies: table.words(a, b),
    children: table.words(childA, childB),
    points: table.locations([point, remainder]),
    normals: table.vectors(normal),
    depths: table.floats(depth),
    forces: table.floats(force),
  };
}

export function readContacts(backend: Backend, params: Uint8Array): Eventually<Contacts> {
  return backend.fetch(
    {
      uploads: { params },
      commands: [
        { kind: 'reserve', pool: 'reports', counter: Counter.pairs },
        run('reportContacts', CONTACTS),
        run('reportSleeping', PAIRS),
        run('takeList', 1, Counter.sleepingContacts),
      ],
    },
    {
      buffer: 'reports',
      decode: (floats, counters) =>
        decodeContacts(floats, counters[Counter.contacts] + counters[Counter.sleepingContacts + ListCounter.taken]),
    },
  );
}

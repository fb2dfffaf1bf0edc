import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Counter, FatBoundsReport } from '../../generated/layout.ts';
import { run } from '../../pipeline/commands.ts';
import { Table } from '../core/table.ts';

/** What the last step worked on. */
export interface Counts {
  /** Broad-phase pairs of bodies, and the pairs of parts and the manifolds with meshes that those led to. */
  pairs: number;
  /** Contacts that were solved, which excludes sleeping ones. */
  contacts: number;
}

/** The broad phase as the last step left it, with an entry for each body. */
export interface Volumes {
  bodies: Uint32Array;
  /** The corners of its fat bounds: an AABB enlarged to contain it for several steps. */
  mins: Float32Array;
  maxes: Float32Array;
  /** The lowest corner of the grid's cell that it is kept in, and that cube's width. */
  cells: Float32Array;
  cellWidths: Float32Array;
}

export function readCounts(backend: Backend): Eventually<Counts> {
  const decode = (_: Float32Array, counters: Uint32Array): Counts => ({
    pairs: counters[Counter.pairs] - counters[Counter.freePairs],
    contacts: counters[Counter.contacts],
  });
  return backend.fetch({ uploads: {}, commands: [] }, { buffer: 'readings', elements: 0, decode });
}

export function readVolumes(backend: Backend, slots: number): Eventually<Volumes> {
  const { body, min, max, cell, width, words } = FatBoundsReport;
  const decode = (floats: Float32Array): Volumes => {
    const table = new Table(floats, words, slots).without(body, 0);
    return {
      bodies: table.words(body),
      mins: table.vectors(min),
      maxes: table.vectors(max),
      cells: table.vectors(cell),
      cellWidths: table.floats(width),
    };
  };
  backend.reserve('fatBoundsReports', slots);
  const job = { uploads: {}, commands: [run('reportFatBounds', slots)] };
  return backend.fetch(job, { buffer: 'fatBoundsReports', elements: slots, decode });
}

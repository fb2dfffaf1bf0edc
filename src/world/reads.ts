import type { Backend } from '../backends/backend.ts';
import type { Eventually } from '../eventually.ts';
import { Report } from '../generated/layout.ts';
import { Counter, Flag, Journal, NONE } from '../kernels/constants.ts';
import { CONTACTS, PAIRS, run } from '../step/commands.ts';
import { InputError } from '../input-error.ts';
import { describe } from './input.ts';
import { copyFor } from './outside.ts';
import { Table } from './table.ts';
import { jobOver } from './slot-job.ts';

/** Bodies' states, with vectors and quaternions end to end. */
export interface BodyStates {
  ids: Uint32Array;
  positions: Float32Array;
  rotations: Float32Array;
  velocities: Float32Array;
  angularVelocities: Float32Array;
}

/** 1 or 0 for each body. */
export interface BodyStatus {
  ids: Uint32Array;
  asleep: Uint8Array;
  enabled: Uint8Array;
}

/** The contacts of the last step, ordered by body. Bodies a little apart have one too, of negative depth. */
export interface Contacts {
  /** Two ids for each contact; 0 stands for a wall of the bounds. */
  bodies: Uint32Array;
  /** For each of those, which part of a compound or triangle of a mesh; otherwise 0. */
  children: Uint32Array;
  /** The centre of pressure. */
  points: Float32Array;
  /** From the first body to the second. */
  normals: Float32Array;
  /** The overlap that the step started from, in metres. */
  depths: Float32Array;
  /** The push along the normal as the step ended, in newtons. What stops a collision is not part of it. */
  forces: Float32Array;
}

/** In the order that `readBodies` writes them. */
const WIDTHS = { positions: 3, rotations: 4, velocities: 3, angularVelocities: 3 } as const;
const FLOATS_A_BODY = 13;

type Fields = Readonly<
  Record<string, { readonly Type: Float32ArrayConstructor | Uint32ArrayConstructor; readonly width: number }>
>;

const STATE_FIELDS: Fields = {
  ids: { Type: Uint32Array, width: 1 },
  ...Object.fromEntries(Object.entries(WIDTHS).map(([field, width]) => [field, { Type: Float32Array, width }])),
};

/** Checks the arrays that a caller wants `count` results written to. */
export function checkOut(where: string, out: unknown, fields: Fields, count: number): void {
  if (typeof out !== 'object' || out === null)
    throw new InputError(`${where}: out must be an object, not ${describe(out)}`);
  for (const [field, array] of Object.entries(out)) {
    if (!Object.hasOwn(fields, field))
      throw new InputError(`${where}: out.${field} is not known; use ${Object.keys(fields).join(', ')}`);
    const { Type, width } = fields[field];
    if (array === undefined || (array instanceof Type && array.length >= width * count)) continue;
    throw new InputError(
      `${where}: out.${field} must be a ${Type.name} of at least ${width * count}, not ${describe(array)}`,
    );
  }
}

/** `ids` becomes the caller's. Arrays that `out` lacks are made and added to it. */
export function readBodies(
  backend: Backend,
  ids: Uint32Array,
  slots: Uint32Array,
  out: Partial<BodyStates>,
): Eventually<BodyStates> {
  const count = slots.length;
  checkOut('read', out, STATE_FIELDS, count);
  backend.reserve('readings', FLOATS_A_BODY * count);
  const job = jobOver(backend, 'readBodies', slots, count);
  const decode = (words: Float32Array): BodyStates => {
    if (out.ids) out.ids.set(ids);
    else out.ids = ids;
    let start = 0;
    for (const [field, width] of Object.entries(WIDTHS) as [keyof typeof WIDTHS, number][]) {
      (out[field] ??= new Float32Array(width * count)).set(words.subarray(start, (start += width * count)));
    }
    return out as BodyStates;
  };
  return backend.fetch(job, { buffer: 'readings', elements: FLOATS_A_BODY * count, decode });
}

export function writePoses(backend: Backend, slots: Uint32Array, outside: GPUBuffer): void {
  const copy = copyFor('writePoses: buffer', outside, 'COPY_DST', 'poses', 0, 8 * slots.length);
  backend.reserve('poses', 2 * slots.length);
  backend.run({
    ...jobOver(backend, 'writePoses', slots),
    copiesOut: [copy],
  });
}

export function readStatus(backend: Backend, ids: Uint32Array, slots: Uint32Array): Eventually<BodyStatus> {
  const count = slots.length;
  backend.reserve('readings', count);
  const decode = (flags: Float32Array): BodyStatus => {
    const [asleep, enabled] = [new Uint8Array(count), new Uint8Array(count)];
    for (let at = 0; at < count; at++) {
      asleep[at] = Number((flags[at] & (Flag.dynamic | Flag.awake | Flag.disabled)) === Flag.dynamic);
      enabled[at] = Number(!(flags[at] & Flag.disabled));
    }
    return { ids, asleep, enabled };
  };
  const job = jobOver(backend, 'readFlags', slots);
  return backend.fetch(job, { buffer: 'readings', elements: count, decode });
}

export function readFaults(backend: Backend, ids: Uint32Array, slots: Uint32Array): Eventually<Uint32Array> {
  backend.reserve('readings', slots.length);
  const decode = (faults: Float32Array): Uint32Array => ids.filter((_, at) => faults[at]);
  return backend.fetch(jobOver(backend, 'takeFaults', slots), { buffer: 'readings', elements: slots.length, decode });
}

function decodeContacts(floats: Float32Array, count: number): Contacts {
  const { a, b, childA, childB, point, normal, depth, force, words } = Report;
  // Walls share the id 0, so their normals tell them apart.
  const table = new Table(floats, words, count)
    .without(childA, NONE)
    .sortBy(a, b, childA, childB, normal, normal + 1, normal + 2);
  return {
    bodies: table.words(a, b),
    children: table.words(childA, childB),
    points: table.vectors(point),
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
        run('reportDormant', PAIRS),
        run('takeJournal', 1, Counter.dormantContacts),
      ],
    },
    {
      buffer: 'reports',
      decode: (floats, counters) =>
        decodeContacts(floats, counters[Counter.contacts] + counters[Counter.dormantContacts + Journal.taken]),
    },
  );
}

import type { Backend, Eventually } from '../backends/backend.ts';
import { Report } from '../generated/layout.ts';
import { Counter, NONE } from '../kernels/constants.ts';
import { CONTACTS, run } from '../step/commands.ts';
import { describe, InputError } from './input.ts';

/** Bodies' states, with vectors and quaternions end to end. */
export interface BodyStates {
  ids: Uint32Array;
  positions: Float32Array;
  rotations: Float32Array;
  velocities: Float32Array;
  angularVelocities: Float32Array;
}

/** The contacts that the last step solved, ordered by body. Bodies a little apart have one too, of negative depth. */
export interface Contacts {
  /** Two ids for each contact; 0 stands for a wall of the bounds. */
  bodies: Uint32Array;
  /** The centre of pressure. */
  points: Float32Array;
  /** From the first body to the second. */
  normals: Float32Array;
  /** The overlap that the step started from, in metres. */
  depths: Float32Array;
  /** The push along the normal as the step ended, in newtons. A bounce is not part of it. */
  forces: Float32Array;
}

/** In the order that `readBodies` writes them. */
const WIDTHS = { positions: 3, rotations: 4, velocities: 3, angularVelocities: 3 } as const;
const FLOATS_A_BODY = 13;

function checkOut(out: Partial<BodyStates>, count: number): void {
  if (typeof out !== 'object' || out === null)
    throw new InputError(`read: out must be an object, not ${describe(out)}`);
  for (const [field, array] of Object.entries(out)) {
    const width: number | undefined = field === 'ids' ? 1 : WIDTHS[field as keyof typeof WIDTHS];
    if (!width) throw new InputError(`read: out.${field} is not known; use ids, ${Object.keys(WIDTHS).join(', ')}`);
    const Type = field === 'ids' ? Uint32Array : Float32Array;
    if (array === undefined || (array instanceof Type && array.length >= width * count)) continue;
    throw new InputError(
      `read: out.${field} must be a ${Type.name} of at least ${width * count}, not ${describe(array)}`,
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
  checkOut(out, count);
  backend.reserve('readSlots', count);
  backend.reserve('readings', FLOATS_A_BODY * count);
  const job = {
    uploads: { readSlots: new Uint8Array(slots.buffer) },
    commands: count > 0 ? [run('readBodies', count, count)] : [],
  };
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

function decodeContacts(floats: Float32Array, count: number, idOfSlot: Uint32Array): Contacts {
  const words = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
  const starts = Array.from({ length: count }, (_, index) => index * Report.words)
    .filter((at) => words[at + Report.a] !== NONE)
    .toSorted((p, q) => words[p + Report.a] - words[q + Report.a] || words[p + Report.b] - words[q + Report.b]);
  const column = (field: number, width: number): Float32Array =>
    new Float32Array(width * starts.length).map(
      (_, at) => floats[starts[Math.floor(at / width)] + field + (at % width)],
    );
  return {
    bodies: new Uint32Array(2 * starts.length).map(
      (_, at) => idOfSlot[words[starts[at >> 1] + (at & 1 ? Report.b : Report.a)]],
    ),
    points: column(Report.point, 3),
    normals: column(Report.normal, 3),
    depths: column(Report.depth, 1),
    forces: column(Report.force, 1),
  };
}

export function readContacts(backend: Backend, idOfSlot: Uint32Array, params: Uint8Array): Eventually<Contacts> {
  return backend.fetch(
    {
      uploads: { params },
      commands: [{ kind: 'reserve', pool: 'reports', counter: Counter.contacts }, run('reportContacts', CONTACTS)],
    },
    { buffer: 'reports', decode: (floats, counters) => decodeContacts(floats, counters[Counter.contacts], idOfSlot) },
  );
}

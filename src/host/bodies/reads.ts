import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Flag } from '../../kernels/core/constants.ts';
import { copyFor } from '../core/gpu-buffers.ts';
import { checkOut, type Fields } from '../core/out-arrays.ts';
import { jobOver } from '../core/slot-job.ts';

/** Bodies' states, with vectors and quaternions end to end. Positions are doubles, unless they are read into f32. */
export interface BodyStates<Positions = Float64Array> {
  ids: Uint32Array;
  positions: Positions;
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

/** In the order that `readBodies` writes them, after the positions and before their remainders. */
const WIDTHS = { rotations: 4, velocities: 3, angularVelocities: 3 } as const;
const FLOATS_PER_BODY = 16;

const STATE_FIELDS: Fields = {
  ids: { Type: Uint32Array, width: 1 },
  positions: { Type: Float64Array, Other: Float32Array, width: 3 },
  ...Object.fromEntries(Object.entries(WIDTHS).map(([field, width]) => [field, { Type: Float32Array, width }])),
};

function addRemainders(positions: Float64Array, words: Float32Array, start: number, length: number): void {
  for (let at = 0; at < length; at++) positions[at] = words[at] + words[start + at];
}

/** `ids` may be returned to the caller without a copy. Arrays that `out` lacks are allocated and added to it. */
export function readBodies<Positions extends Float32Array | Float64Array = Float64Array>(
  backend: Backend,
  ids: Uint32Array,
  slots: Uint32Array,
  out: Partial<BodyStates<Positions>>,
): Eventually<BodyStates<Positions>> {
  const count = slots.length;
  checkOut('read', out, STATE_FIELDS, count);
  backend.reserve('readings', FLOATS_PER_BODY * count);
  const job = jobOver(backend, 'readBodies', slots, count);
  const decode = (words: Float32Array): BodyStates<Positions> => {
    if (out.ids) out.ids.set(ids);
    else out.ids = ids;
    let start = 3 * count;
    for (const [field, width] of Object.entries(WIDTHS) as [keyof typeof WIDTHS, number][]) {
      (out[field] ??= new Float32Array(width * count)).set(words.subarray(start, (start += width * count)));
    }
    const positions = (out.positions ??= new Float64Array(3 * count) as Positions);
    if (positions instanceof Float32Array) positions.set(words.subarray(0, 3 * count));
    else addRemainders(positions, words, start, 3 * count);
    return out as BodyStates<Positions>;
  };
  return backend.fetch(job, { buffer: 'readings', elements: FLOATS_PER_BODY * count, decode });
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

/** A snapshot's header and contents. docs/snapshots.md has the records' layouts, which no release may change in place. */
import { InputError } from '../../input-error.ts';
import type { History } from '../bodies.ts';
import { describe } from '../input.ts';
import type { SavedParticles } from '../particles/particles.ts';
import { ALIGNMENT, pack, unpack } from './packing.ts';

const VERSION = 1;
const MAGIC = new TextEncoder().encode('ScreeSnp');
/** Words of the header. */
const Header = { version: 2, length: 3, sum: 4, sumOfSums: 5, words: 6 } as const;
const HEADER_BYTES = 4 * Header.words;

export const Status = { disabled: 1, aimed: 2, arrived: 4 } as const;
/** A joint's record: its two poses as it was made, its angle, and whether it has broken. */
export const SavedJoint = { poses: 0, angle: 16, broken: 17, words: 18 } as const;

/** The solver's own buffers, without which the next step would start cold. Only the release that wrote them reads them. */
export interface Memory {
  readonly release: string;
  readonly history: History;
  readonly counters: Uint32Array;
  readonly buffers: Readonly<Record<string, Uint32Array>>;
}

export interface Contents {
  /** A packed `Structure`. */
  readonly structure: Uint8Array;
  readonly steps: number;
  readonly owed: number;
  /** These six are by the bodies' slots. */
  readonly positions: Float32Array;
  readonly rotations: Float32Array;
  readonly velocities: Float32Array;
  readonly angularVelocities: Float32Array;
  readonly loads: Uint32Array;
  readonly status: Uint8Array;
  readonly joints: Uint32Array;
  /** Of users' kernels: the slots' data, and the tallies with the counts of unmet spawns and refused wishes. */
  readonly data: Uint32Array;
  readonly tallies: Uint32Array;
  readonly swarms: SavedParticles;
  readonly particles: Uint32Array;
  readonly emitters: Uint32Array;
  /** What has not been read yet. */
  readonly particleHits: Uint32Array;
  readonly events: Uint32Array;
  /** What the events read so far say is touching; and two ids for each pair of parts that is, counting the unread too. */
  readonly touching: [string, number][];
  readonly touches: Uint32Array;
  readonly memory?: Memory;
}

/** Fletcher's checksum, in words, of which there is an even number. */
function checksumOf(words: Int32Array): [number, number] {
  const { length } = words;
  let sum = 0;
  let sumOfSums = 0;
  for (let at: number = Header.words; at < length; at += 2) {
    const between = (sum + words[at]) | 0;
    sum = (between + words[at + 1]) | 0;
    sumOfSums = (sumOfSums + between + sum) | 0;
  }
  return [sum, sumOfSums];
}

export function encode(contents: Contents): Uint8Array<ArrayBuffer> {
  const bytes = pack(contents, HEADER_BYTES);
  const words = new Int32Array(bytes.buffer);
  bytes.set(MAGIC);
  words.set([VERSION, bytes.length, ...checksumOf(words)], Header.version);
  return bytes;
}

export function decode(where: string, given: Uint8Array | ArrayBuffer): Contents {
  const refusal = (cause: string): InputError => new InputError(`${where}: snapshot ${cause}`);
  const view = given instanceof ArrayBuffer ? new Uint8Array(given) : given;
  if (!(view instanceof Uint8Array)) throw refusal(`must be a Uint8Array or an ArrayBuffer, not ${describe(given)}`);
  if (view.length === 0 || view.subarray(0, MAGIC.length).some((byte, at) => byte !== MAGIC[at]))
    throw refusal('is not a Scree snapshot');
  if (view.length < HEADER_BYTES) throw refusal(`is cut short: it has only ${view.length} bytes`);
  const bytes =
    view.byteOffset % ALIGNMENT ? new Uint8Array(view) : new Uint8Array(view.buffer, view.byteOffset, view.length);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  const [version, length] = [words[Header.version] >>> 0, words[Header.length] >>> 0];
  if (version !== VERSION) throw refusal(`has format version ${version}, and this release opens up to ${VERSION}`);
  if (length !== bytes.length)
    throw refusal(
      `is ${length > bytes.length ? 'cut short' : 'too long'}: it has ${bytes.length} bytes, not ${length}`,
    );
  const [sum, sumOfSums] = checksumOf(words);
  if (sum !== words[Header.sum] || sumOfSums !== words[Header.sumOfSums])
    throw refusal('is damaged: its checksum does not match');
  return unpack(bytes.subarray(HEADER_BYTES));
}

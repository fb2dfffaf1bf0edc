/*
 * Deflate finds repeats only within 32 kB, and the copies of an inlined function lie further apart. So long repeats are taken
 * out first, as in rzip (Tridgell, "Efficient Algorithms for Sorting and Synchronization", 1999). What is left is a count of
 * repeats, their fields a byte at a time, and the bytes between them.
 */

/** Shorter repeats cost more than deflate spends on them. */
const MIN_LENGTH = 32;
/** How many of the latest places with the same start are tried. */
const MAX_TRIES = 64;
/** Each has three bytes: the bytes before a repeat, its length, and how far back it is. */
const [FIELDS, FIELD_BYTES] = [3, 3];
const HEADER = 4;

export function removeRepeats(bytes: Uint8Array): Uint8Array {
  const text = new TextDecoder('latin1').decode(bytes);
  const [places, repeats, literals] = [new Map<string, number[]>(), [] as number[][], [] as number[]];
  for (let at = 0, seen = 0, run = 0; at < bytes.length;) {
    for (; seen < at; seen++) {
      const start = text.slice(seen, seen + MIN_LENGTH);
      (places.get(start) ?? places.set(start, []).get(start)!).push(seen);
    }
    let [length, distance] = [0, 0];
    for (const from of places.get(text.slice(at, at + MIN_LENGTH))?.slice(-MAX_TRIES) ?? []) {
      let matched = 0;
      while (from + matched < at && bytes[from + matched] === bytes[at + matched]) matched++;
      if (matched >= length) [length, distance] = [matched, at - from];
    }
    if (length < MIN_LENGTH) {
      literals.push(bytes[at++]);
      run++;
    } else {
      repeats.push([run, length, distance]);
      [at, run] = [at + length, 0];
    }
  }
  const planes = Array.from({ length: FIELDS * FIELD_BYTES }, (_, plane) =>
    repeats.map((fields) => fields[Math.floor(plane / FIELD_BYTES)] >> (8 * (plane % FIELD_BYTES))),
  );
  return Uint8Array.from([[...new Uint8Array(Uint32Array.of(repeats.length).buffer)], ...planes, literals].flat());
}

export function restoreRepeats(packed: Uint8Array<ArrayBuffer>, length: number): Uint8Array<ArrayBuffer> {
  const [count] = new Uint32Array(packed.buffer, 0, 1);
  const fieldOf = (repeat: number, field: number): number => {
    const first = HEADER + FIELD_BYTES * field * count + repeat;
    return packed[first] | (packed[first + count] << 8) | (packed[first + 2 * count] << 16);
  };
  // The literals start at the end, and the output never overtakes them.
  const literals = packed.subarray(HEADER + FIELDS * FIELD_BYTES * count);
  const bytes = new Uint8Array(length);
  let next = length - literals.length;
  bytes.set(literals, next);
  for (let repeat = 0, at = 0; repeat < count; repeat++) {
    const run = fieldOf(repeat, 0);
    bytes.copyWithin(at, next, (next += run));
    const from = (at += run) - fieldOf(repeat, 2);
    bytes.copyWithin(at, from, from + fieldOf(repeat, 1));
    at += fieldOf(repeat, 1);
  }
  return bytes;
}

/** The `scan` and `group` commands. Arguments are positions in `words`. One thread outruns several at these. */

export function scan(words: Uint32Array, sizes: number, starts: number, count: number): void {
  let sum = 0;
  for (let index = 0; index < count; index++) {
    words[starts + index] = sum;
    sum += words[sizes + index];
    words[sizes + index] = 0;
  }
  words[starts + count] = sum;
}

/** A counting sort. It is stable, which keeps neighbours in memory together. */
export function group(keys: Int32Array, order: Int32Array, starts: Int32Array): void {
  const buckets = starts.length - 1;
  // The last place counts the indices that are left out, so that this loop need not branch.
  const cursors = new Int32Array(buckets + 1);
  for (let index = 0; index < keys.length; index++) cursors[Math.min(keys[index] & 0xffff, buckets)]++;
  let sum = 0;
  for (let bucket = 0; bucket <= buckets; bucket++) {
    const size = cursors[bucket];
    cursors[bucket] = starts[bucket] = sum;
    sum += size;
  }
  for (let index = 0; index < keys.length; index++) order[cursors[Math.min(keys[index] & 0xffff, buckets)]++] = index;
}

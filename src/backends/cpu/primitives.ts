/** The `scan`, `group` and `sort` commands. They run on one thread, which is faster for them than several. */

/** An exclusive prefix sum, which also zeroes its input. `sizes` and `starts` are offsets in `words`. */
export function scan(words: Uint32Array, sizes: number, starts: number, count: number): void {
  let sum = 0;
  for (let index = 0; index < count; index++) {
    words[starts + index] = sum;
    sum += words[sizes + index];
    words[sizes + index] = 0;
  }
  words[starts + count] = sum;
}

let cursors = new Int32Array();
let kept = new Int32Array();

/** A counting sort. It is stable, which keeps neighbours in memory together. `runs` has where each run of keys begins and ends. */
export function group(keys: Int32Array, runs: readonly number[], order: Int32Array, starts: Int32Array): void {
  const buckets = starts.length - 1;
  if (cursors.length <= buckets) cursors = new Int32Array(buckets + 1);
  if (kept.length <= keys.length) kept = new Int32Array(2 * keys.length + 1);
  const [places, indices] = [cursors.fill(0, 0, buckets + 1), kept];
  // Compacts without a branch: most indices are left out, in no predictable pattern.
  let count = 0;
  for (let run = 0; run < runs.length; run += 2) {
    for (let index = runs[run], end = runs[run + 1]; index < end; index++) {
      indices[count] = index;
      count += ((keys[index] & 0xffff) - buckets) >>> 31;
    }
  }
  for (let at = 0; at < count; at++) places[keys[indices[at]]]++;
  for (let bucket = 0, sum = 0; bucket <= buckets; bucket++) {
    const size = places[bucket];
    places[bucket] = starts[bucket] = sum;
    sum += size;
  }
  for (let at = 0; at < count; at++) order[places[keys[indices[at]]]++] = indices[at];
}

/** Shorter runs are sorted by insertion. */
const MIN_RADIX_RUN = 96;
const digitStarts = new Int32Array(256);

/** A stable sort of part of `order` by one word of the keys. */
function sortRun(
  keys: Int32Array,
  word: number,
  order: Int32Array,
  scratch: Int32Array,
  from: number,
  to: number,
): void {
  if (to - from < MIN_RADIX_RUN) {
    for (let next = from + 1; next < to; next++) {
      const index = order[next];
      const key = keys[2 * index + word] >>> 0;
      let at = next;
      for (; at > from && keys[2 * order[at - 1] + word] >>> 0 > key; at--) order[at] = order[at - 1];
      order[at] = index;
    }
    return;
  }
  for (let shift = 0; shift < 32; shift += 8) {
    const input = shift & 8 ? scratch : order;
    const output = shift & 8 ? order : scratch;
    digitStarts.fill(0);
    for (let at = from; at < to; at++) digitStarts[(keys[2 * input[at] + word] >>> shift) & 255]++;
    for (let digit = 0, sum = from; digit < 256; digit++) {
      sum += digitStarts[digit];
      digitStarts[digit] = sum - digitStarts[digit];
    }
    for (let at = from; at < to; at++) output[digitStarts[(keys[2 * input[at] + word] >>> shift) & 255]++] = input[at];
  }
}

/** Sorts by the first word, then by the second only where the first ties. */
export function sort(keys: Int32Array, order: Int32Array, scratch: Int32Array): void {
  for (let at = 0; at < order.length; at++) order[at] = at;
  sortRun(keys, 0, order, scratch, 0, order.length);
  for (let from = 0, to = 1; from < order.length; from = to++) {
    while (to < order.length && keys[2 * order[to]] === keys[2 * order[from]]) to++;
    if (to > from + 1) sortRun(keys, 1, order, scratch, from, to);
  }
}

/** The median split of a top-down BVH build. It works on records of four words: a centroid, and an index. */

/** Quickselect: afterwards no record before `middle` is above one after it. */
function select(floats: Float32Array, words: Int32Array, from: number, to: number, middle: number, axis: number): void {
  for (let [low, high] = [from, to - 1]; low < high;) {
    // A scrambled pivot, since meshes come in orders that defeat any fixed choice.
    const pivot = floats[4 * (low + ((Math.imul(low ^ (high << 7), 0x9e3779b1) >>> 4) % (high - low + 1))) + axis];
    let left = low;
    let right = high;
    while (left <= right) {
      while (floats[4 * left + axis] < pivot) left++;
      while (floats[4 * right + axis] > pivot) right--;
      if (left > right) break;
      for (let word = 0; word < 4; word++) {
        const held = words[4 * left + word];
        words[4 * left + word] = words[4 * right + word];
        words[4 * right + word] = held;
      }
      left++;
      right--;
    }
    if (middle <= right) high = right;
    else if (middle >= left) low = left;
    else return;
  }
}

/** Judged from a sample, which is as good as all for choosing a split. */
function widestAxis(floats: Float32Array, from: number, to: number): number {
  const stride = 1 + ((to - from) >> 6);
  let [widest, width] = [0, -1];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = from; at < to; at += stride) {
      low = Math.min(low, floats[4 * at + axis]);
      high = Math.max(high, floats[4 * at + axis]);
    }
    if (high - low > width) [widest, width] = [axis, high - low];
  }
  return widest;
}

/** Reorders a range of records about `middle` along its widest axis, and gives that axis. The two arrays share a buffer. */
export function splitAt(floats: Float32Array, words: Int32Array, from: number, middle: number, to: number): number {
  const axis = widestAxis(floats, from, to);
  select(floats, words, from, to, middle, axis);
  return axis;
}

/**
 * Chooses where a BVH's node splits, by the surface area heuristic over bins (Wald, "On fast Construction of SAH-based
 * Bounding Volume Hierarchies", 2007). A level mixes floors and beams with fine detail, which a median split would
 * leave in wide, overlapping nodes.
 */

/** A triangle's box is its low corner and then its high one. */
export const BOX_WORDS = 6;

const BINS = 8;
/** A node is judged by this many of its largest triangles, and at most as many of the rest. */
const SAMPLE = 64;
/** An axis is tried if the centres span this share of what they do on the widest. */
const NARROWEST = 0.5;

/** The first child takes the triangles whose `keyOf` on the axis is below the limit. */
export interface Split {
  axis: number;
  limit: number;
  cost: number;
  /** Of the triangles' centres, along their widest axis. */
  readonly span: number;
}

/** Twice a box's centre. */
export const keyOf = (boxes: Float32Array, triangle: number, axis: number): number =>
  boxes[BOX_WORDS * triangle + axis] + boxes[BOX_WORDS * triangle + 3 + axis];

const sample = new Uint32Array(2 * SAMPLE);
const [lows, ranges] = [new Float64Array(3), new Float64Array(3)];
/** Per bin: its box, its least key, and how many triangles it stands for. */
const [LEAST, WEIGHT, BIN_WORDS] = [6, 7, 8];
const EMPTY_BIN = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity, Infinity, 0];
const bins = new Float64Array(BIN_WORDS * BINS);
const EMPTY_BINS = bins.map((_, word) => EMPTY_BIN[word % BIN_WORDS]);
const costs = new Float64Array(BINS);

/** Takes one from a scrambled place in each stride, as even steps could keep to one column of a grid. Returns how many. */
function takeSample(order: Uint32Array, from: number, to: number, stride: number): number {
  let count = 0;
  for (let at = from, width = 1; at < to; at += width) {
    if (count >= SAMPLE) width = Math.min(stride, to - at);
    sample[count] = order[at + ((((Math.imul(count * count, 0x9e3779b1) >>> 0) / 2 ** 32) * width) | 0)];
    count++;
  }
  return count;
}

function fillBins(boxes: Float32Array, count: number, stride: number, axis: number): void {
  const density = (BINS - 0.01) / ranges[axis];
  bins.set(EMPTY_BINS);
  for (let at = 0; at < count; at++) {
    const box = BOX_WORDS * sample[at];
    const key = keyOf(boxes, sample[at], axis);
    const bin = BIN_WORDS * (((key - lows[axis]) * density) | 0);
    for (let part = 0; part < 3; part++) {
      bins[bin + part] = Math.min(bins[bin + part], boxes[box + part]);
      bins[bin + 3 + part] = Math.max(bins[bin + 3 + part], boxes[box + 3 + part]);
    }
    bins[bin + LEAST] = Math.min(bins[bin + LEAST], key);
    bins[bin + WEIGHT] += at < SAMPLE ? 1 : stride;
  }
}

/** Going from the bin `first`, adds the count times the area of the bins so far to the cost of a split just after them. */
function addCosts(first: number, step: number): void {
  let lowX = Infinity,
    lowY = Infinity,
    lowZ = Infinity,
    highX = -Infinity,
    highY = -Infinity,
    highZ = -Infinity,
    weight = 0;
  for (let done = 1, bin = first; done < BINS; done++, bin += step) {
    const at = BIN_WORDS * bin;
    const x = (highX = Math.max(highX, bins[at + 3])) - (lowX = Math.min(lowX, bins[at]));
    const y = (highY = Math.max(highY, bins[at + 4])) - (lowY = Math.min(lowY, bins[at + 1]));
    const z = (highZ = Math.max(highZ, bins[at + 5])) - (lowZ = Math.min(lowZ, bins[at + 2]));
    const cost = (weight += bins[at + WEIGHT]) * (x * y + y * z + z * x);
    if (step > 0) costs[bin + 1] = cost;
    else costs[bin] += cost;
  }
}

/** For a range of `order`, which has the largest triangles first. The cost is infinite if nothing tells them apart. */
export function splitOf(boxes: Float32Array, order: Uint32Array, from: number, to: number): Split {
  const stride = Math.max(Math.ceil((to - from) / SAMPLE) - 1, 1);
  const count = takeSample(order, from, to, stride);
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = 0; at < count; at++) {
      low = Math.min(low, keyOf(boxes, sample[at], axis));
      high = Math.max(high, keyOf(boxes, sample[at], axis));
    }
    lows[axis] = low;
    ranges[axis] = high - low;
  }
  const widest = Math.max(ranges[0], ranges[1], ranges[2]);
  const best = { axis: 0, limit: 0, cost: Infinity, span: widest / 2 };
  for (let axis = 0; axis < 3; axis++) {
    if (ranges[axis] <= NARROWEST * widest) continue;
    fillBins(boxes, count, stride, axis);
    addCosts(0, 1);
    addCosts(BINS - 1, -1);
    for (let bin = 1; bin < BINS; bin++) {
      if (bins[BIN_WORDS * bin + WEIGHT] === 0 || costs[bin] >= best.cost) continue;
      best.axis = axis;
      best.limit = bins[BIN_WORDS * bin + LEAST];
      best.cost = costs[bin];
    }
  }
  return best;
}

/** The GPU back end's own shaders, for the commands that are not kernels. Each follows `workgroup-scan.ts` in its module. */
import type { Shader } from '../backend.ts';
import { ATOMIC_COUNTERS, ATOMIC_PRELUDE, Halt, WORKGROUP } from './shaders.ts';

/** Elements that one workgroup of a primitive handles. */
export const TILE = 1024;
/** A grouping has fewer buckets than this, as the end of the last is found as a start. */
export const MAX_BUCKETS = 768;
/** The most tiles in a sort. */
export const SORT_TILES = 4096;
/** The sort is a least-significant-digit radix sort, whose digits are bytes. */
export const RADIX = 256;

/** Elements, buckets and digits for each invocation. */
const ELEMENTS = TILE / WORKGROUP;
const BUCKETS = MAX_BUCKETS / WORKGROUP;
const DIGITS = RADIX / WORKGROUP;
/** Words in a bit mask that has a bit for each invocation of a workgroup. */
const MASK_WORDS = WORKGROUP / 32;

/** The bindings after the counters. `previous` is a sort's order after the last pass. */
const Primitive = { input: 2, output: 3, scratch: 4, previous: 5 } as const;

/**
 * Wraps `body`, which sees `local` (its rank in the workgroup), `group`, `count`, and `first` (its tile's first
 * element). A workgroup with nothing to do returns as a whole, as barriers require uniform control flow.
 */
function primitive(scratchType: string, declarations: string, body: string, isByTile = true): Shader {
  const wgsl = `${ATOMIC_COUNTERS}${ATOMIC_PRELUDE}
@group(0) @binding(${Primitive.input}) var<storage, read_write> input: array<u32>;
@group(0) @binding(${Primitive.output}) var<storage, read_write> output: array<u32>;
@group(0) @binding(${Primitive.scratch}) var<storage, read_write> scratch: array<${scratchType}>;
var<workgroup> dueAndCount: vec2u;
${declarations}
@compute @workgroup_size(${WORKGROUP})
fn main(@builtin(local_invocation_index) invocation: u32, @builtin(workgroup_id) group: vec3u) {
  let local = rankOf(invocation);
  if (local == 0) { dueAndCount = vec2u(u32(isDue_()), end_()); }
  let task = workgroupUniformLoad(&dueAndCount);
  let count = task.y;
  let first = group.x * ${TILE};
  if (task.x == 0 || (${isByTile} && first >= count && group.x > 0)) { return; }
  ${body}
}`;
  const bindings = [0, ...Object.values(Primitive)].filter((binding) => wgsl.includes(`@binding(${binding})`));
  return { wgsl, bindings, written: bindings };
}

/** Each invocation loads consecutive sizes from `base`. `within` is the sum of the tile's sizes before those, and of all. */
const SCAN_TILE = `
  let base = first + ${ELEMENTS} * local;
  var sizes: array<u32, ${ELEMENTS}>;
  var sum = 0u;
  for (var k = 0u; k < ${ELEMENTS}; k++) {
    if (base + k < count) { sizes[k] = input[base + k]; }
    sum += sizes[k];
  }
  let within = prefix(local, sum);`;

/**
 * A grouping's `scratch` has these for each bucket: the keys ever counted, those ever placed, and the latter as this
 * grouping began. They wrap around, and only their differences matter, so no dispatch has to clear them.
 */
const Totals = { counted: 0, placed: MAX_BUCKETS, before: 2 * MAX_BUCKETS } as const;

const BUCKET_COUNTS = `var<workgroup> counts: array<atomic<u32>, ${MAX_BUCKETS}>;`;

/** Loads a tile's keys, and ranks each among the tile's equal keys. `limit` is the number of buckets. */
const RANK_KEYS = `
  var keys: array<u32, ${ELEMENTS}>;
  var ranks: array<u32, ${ELEMENTS}>;
  for (var k = 0u; k < ${ELEMENTS}; k++) {
    let index = first + ${WORKGROUP} * k + local;
    keys[k] = 0xffffffff;
    if (index < count) { keys[k] = input[index]; }
    if (keys[k] < call.limit_) { ranks[k] = atomicAdd(&counts[keys[k]], 1); }
  }
  workgroupBarrier();`;

/** A pass sorts by the byte that `argument` numbers. `scratch` has a row of tiles for each digit, then the rows' totals. */
const SORT_PASS = `
@group(0) @binding(${Primitive.previous}) var<storage, read_write> previous: array<u32>;
var<workgroup> byDigit: array<atomic<u32>, ${RADIX}>;
fn indexAt(at: u32) -> u32 { return select(previous[at], at, call.argument_ == 0); }
fn digitOf(index: u32) -> u32 { return (input[2 * index + 1 - call.argument_ / 4] >> (8 * (call.argument_ % 4))) & 255; }`;
const DIGIT_TOTALS = RADIX * SORT_TILES;

export const PRIMITIVES = {
  /** Copies `limit` words from the offset `argument` of the input to the offset `command` of the output. */
  move: {
    wgsl: `${ATOMIC_COUNTERS}${ATOMIC_PRELUDE}
@group(0) @binding(${Primitive.input}) var<storage, read_write> input: array<u32>;
@group(0) @binding(${Primitive.output}) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if (!isDue_()) { return; }
  for (var at = id.x; at < call.limit_; at += ${WORKGROUP} * groups.x) { output[call.command_ + at] = input[call.argument_ + at]; }
}`,
    bindings: [0, Primitive.input, Primitive.output],
    written: [0, Primitive.input, Primitive.output],
  },

  /** Halts the device if a counter is past `limit`. */
  check: {
    wgsl: `${ATOMIC_COUNTERS}${ATOMIC_PRELUDE}
@compute @workgroup_size(1) fn main() {
  if (!isDue_() || end_() <= call.limit_) { return; }
  atomicStore(&counters[${Halt.needed}], end_());
  atomicStore(&counters[${Halt.command}], call.command_);
  atomicStore(&counters[${Halt.job}], call.job_);
}`,
    bindings: [0],
    written: [0],
  },

  sumTiles: primitive(
    'u32',
    '',
    `${SCAN_TILE}
  if (local == 0) { scratch[group.x] = within.y; }`,
  ),

  /** Each workgroup adds up the earlier tiles' sums for itself, which saves a dispatch. */
  scanTiles: primitive(
    'u32',
    '',
    `${SCAN_TILE}
  var earlier = 0u;
  for (var tile = local; tile < group.x; tile += ${WORKGROUP}) { earlier += scratch[tile]; }
  var start = prefix(local, earlier).y + within.x;
  for (var k = 0u; k < ${ELEMENTS}; k++) {
    let index = base + k;
    if (index < count) { output[index] = start; input[index] = 0; }
    start += sizes[k];
    if (index + 1 == count) { output[count] = start; }
  }`,
  ),

  /** Adds each tile's keys to their buckets' counts. The first notes how many had been placed before. */
  countKeys: primitive(
    'atomic<u32>',
    BUCKET_COUNTS,
    `${RANK_KEYS}
  for (var key = local; key < call.limit_; key += ${WORKGROUP}) {
    let size = atomicLoad(&counts[key]);
    if (size > 0) { atomicAdd(&scratch[${Totals.counted} + key], size); }
    if (group.x == 0) { atomicStore(&scratch[${Totals.before} + key], atomicLoad(&scratch[${Totals.placed} + key])); }
  }`,
  ),

  /** Each tile scans the buckets' sizes for itself, reserves a range of each bucket with one atomic add, and fills it by rank. */
  placeKeys: primitive(
    'atomic<u32>',
    BUCKET_COUNTS,
    `${RANK_KEYS}
  let base = ${BUCKETS} * local;
  var sizes: array<u32, ${BUCKETS}>;
  var sum = 0u;
  for (var k = 0u; k < ${BUCKETS}; k++) {
    if (base + k < call.limit_) { sizes[k] = atomicLoad(&scratch[${Totals.counted} + base + k]) - atomicLoad(&scratch[${Totals.before} + base + k]); }
    sum += sizes[k];
  }
  var start = prefix(local, sum).x;
  for (var key = base; key < base + ${BUCKETS}; key++) {
    if (group.x == 0 && key <= call.limit_) { atomicStore(&counters[call.argument_ + key], start); }
    let size = atomicLoad(&counts[key]);
    if (size > 0) {
      atomicStore(&counts[key], start + atomicAdd(&scratch[${Totals.placed} + key], size) - atomicLoad(&scratch[${Totals.before} + key]));
    }
    start += sizes[key - base];
  }
  workgroupBarrier();
  for (var k = 0u; k < ${ELEMENTS}; k++) {
    if (keys[k] < call.limit_) { output[atomicLoad(&counts[keys[k]]) + ranks[k]] = first + ${WORKGROUP} * k + local; }
  }`,
  ),

  /** Writes each tile's histogram of digits. */
  countDigits: primitive(
    'u32',
    SORT_PASS,
    `
  for (var at = first + local; at < min(first + ${TILE}, count); at += ${WORKGROUP}) { atomicAdd(&byDigit[digitOf(indexAt(at))], 1); }
  workgroupBarrier();
  for (var digit = local; digit < ${RADIX}; digit += ${WORKGROUP}) { scratch[digit * ${SORT_TILES} + group.x] = atomicLoad(&byDigit[digit]); }`,
  ),

  /** Each workgroup scans one digit's row of counts. */
  scanDigits: primitive(
    'u32',
    '',
    `
  var sum = 0u;
  for (var start = 0u; start * ${TILE} < count; start += ${WORKGROUP}) {
    let at = group.x * ${SORT_TILES} + start + local;
    let within = prefix(local, select(0, scratch[at], (start + local) * ${TILE} < count));
    scratch[at] = sum + within.x;
    sum += within.y;
  }
  if (local == 0) { scratch[${DIGIT_TOTALS} + group.x] = sum; }`,
    false,
  ),

  /**
   * A stable scatter. `byDigit` is each digit's next position in the output. Each digit also has a mask of the
   * invocations whose element has that digit, and an element's rank is the number of bits below its own.
   */
  placeDigits: primitive(
    'u32',
    `${SORT_PASS}
var<workgroup> masks: array<atomic<u32>, ${RADIX * MASK_WORDS}>;`,
    `
  let base = ${DIGITS} * local;
  var sum = 0u;
  for (var own = base; own < base + ${DIGITS}; own++) { sum += scratch[${DIGIT_TOTALS} + own]; }
  var digitStart = prefix(local, sum).x;
  for (var own = base; own < base + ${DIGITS}; own++) {
    atomicStore(&byDigit[own], digitStart + scratch[own * ${SORT_TILES} + group.x]);
    digitStart += scratch[${DIGIT_TOTALS} + own];
  }
  let bit = 1u << (local % 32);
  for (var start = first; start < min(first + ${TILE}, count); start += ${WORKGROUP}) {
    let isInRange = start + local < count;
    let index = indexAt(min(start + local, count - 1));
    let digit = digitOf(index);
    let mask = ${MASK_WORDS} * digit;
    if (isInRange) { atomicOr(&masks[mask + local / 32], bit); }
    workgroupBarrier();
    var position = atomicLoad(&byDigit[digit]) + countOneBits(atomicLoad(&masks[mask + local / 32]) & (bit - 1));
    for (var word = 0u; word < local / 32; word++) { position += countOneBits(atomicLoad(&masks[mask + word])); }
    if (isInRange) { output[position] = index; }
    workgroupBarrier();
    for (var word = ${MASK_WORDS} * base; word < ${MASK_WORDS} * (base + ${DIGITS}); word++) {
      atomicAdd(&byDigit[word / ${MASK_WORDS}], countOneBits(atomicExchange(&masks[word], 0)));
    }
    workgroupBarrier();
  }`,
  ),
} satisfies Record<string, Shader>;

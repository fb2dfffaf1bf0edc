/** The GPU back end's own shaders, for the commands that are not kernels. */
import type { Shader } from '../backend.ts';
import { ATOMIC_COUNTERS, ATOMIC_PRELUDE, Halt } from './shaders.ts';

/** Elements that one workgroup of a primitive takes at a time. */
export const TILE = 1024;
export const MAX_BUCKETS = 512;
/** The most tiles in a sort. */
export const SORT_TILES = 4096;

/** A primitive binds the counters, its input, its output, a scratch buffer and, in a sort, the order so far, at these numbers. */
const Primitive = { input: 2, output: 3, scratch: 4, earlier: 5 } as const;

/** `count` is 0 where the dispatch should do nothing, and the same in every invocation, as barriers require. */
function primitive(scratchType: string, declarations: string, body: string, isByTile = true): Shader {
  const wgsl = `${ATOMIC_COUNTERS}${ATOMIC_PRELUDE}
@group(0) @binding(${Primitive.input}) var<storage, read_write> input: array<u32>;
@group(0) @binding(${Primitive.output}) var<storage, read_write> output: array<u32>;
@group(0) @binding(${Primitive.scratch}) var<storage, read_write> scratch: array<${scratchType}>;
var<workgroup> task: vec2u;
var<workgroup> sums: array<u32, 256>;
${declarations}
// The sum of the values of earlier invocations, and of all.
fn prefix(lane: u32, value: u32) -> vec2u {
  workgroupBarrier();
  sums[lane] = value;
  for (var stride = 1u; stride < 256; stride *= 2) {
    workgroupBarrier();
    let earlier = select(0, sums[(lane - stride) & 255], lane >= stride);
    workgroupBarrier();
    sums[lane] += earlier;
  }
  workgroupBarrier();
  return vec2u(sums[lane] - value, sums[255]);
}
@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
  if (lane == 0) { task = vec2u(u32(isDue_()), end_()); }
  let told = workgroupUniformLoad(&task);
  let count = told.y;
  let first = group.x * ${TILE};
  if (told.x == 0 || (${isByTile} && first >= count && group.x > 0)) { return; }
  ${body}
}`;
  const bindings = [0, ...Object.values(Primitive)].filter((binding) => wgsl.includes(`@binding(${binding})`));
  return { wgsl, bindings, written: bindings };
}

const FOUR_SIZES = `
  var sizes = vec4u();
  for (var k = 0u; k < 4; k++) { if (first + 4 * lane + k < count) { sizes[k] = input[first + 4 * lane + k]; } }
  let within = prefix(lane, sizes.x + sizes.y + sizes.z + sizes.w);`;

const BUCKET_COUNTS = `var<workgroup> counts: array<atomic<u32>, ${MAX_BUCKETS}>;`;

/** Each of a tile's keys, with its rank among the tile's others of that key. `limit` is the number of buckets. */
const RANKED_KEYS = `
  var keys = vec4u(0xffffffff);
  var ranks = vec4u();
  for (var k = 0u; k < 4; k++) {
    if (first + 256 * k + lane < count) { keys[k] = input[first + 256 * k + lane]; }
    if (keys[k] < call.limit_) { ranks[k] = atomicAdd(&counts[keys[k]], 1); }
  }
  workgroupBarrier();`;

/** A pass of a sort takes the byte that `argument` numbers. `scratch` has a row for each digit, then their totals. */
const DIGITS = `
@group(0) @binding(${Primitive.earlier}) var<storage, read_write> earlier: array<u32>;
var<workgroup> places: array<atomic<u32>, 256>;
fn indexAt(at: u32) -> u32 { return select(earlier[at], at, call.argument_ == 0); }
fn digitOf(index: u32) -> u32 { return (input[2 * index + 1 - call.argument_ / 4] >> (8 * (call.argument_ % 4))) & 255; }`;

export const PRIMITIVES = {
  /** `limit` words, from the word `argument` to the word `command`. */
  move: {
    wgsl: `${ATOMIC_COUNTERS}${ATOMIC_PRELUDE}
@group(0) @binding(${Primitive.input}) var<storage, read_write> input: array<u32>;
@group(0) @binding(${Primitive.output}) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if (!isDue_()) { return; }
  for (var at = id.x; at < call.limit_; at += 256 * groups.x) { output[call.command_ + at] = input[call.argument_ + at]; }
}`,
    bindings: [0, Primitive.input, Primitive.output],
    written: [0, Primitive.input, Primitive.output],
  },

  /** Stops the device if a counter is past `limit`. */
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
    `${FOUR_SIZES}
  if (lane == 0) { scratch[group.x] = within.y; }`,
  ),

  /** Each workgroup adds up the earlier tiles' sums for itself, which spares a dispatch. */
  scanTiles: primitive(
    'u32',
    '',
    `${FOUR_SIZES}
  var earlier = 0u;
  for (var tile = lane; tile < group.x; tile += 256) { earlier += scratch[tile]; }
  var start = prefix(lane, earlier).y + within.x;
  for (var k = 0u; k < 4; k++) {
    let index = first + 4 * lane + k;
    if (index < count) { output[index] = start; input[index] = 0; }
    start += sizes[k];
    if (index + 1 == count) { output[count] = start; }
  }`,
  ),

  /** The first half of `scratch` counts each bucket; the second half is each one's next free place. */
  countKeys: primitive(
    'atomic<u32>',
    BUCKET_COUNTS,
    `${RANKED_KEYS}
  for (var key = lane; key < call.limit_; key += 256) {
    let size = atomicLoad(&counts[key]);
    if (size > 0) { atomicAdd(&scratch[key], size); }
  }`,
  ),

  startBuckets: primitive(
    'u32',
    '',
    `
  let sizes = vec2u(scratch[2 * lane], scratch[2 * lane + 1]);
  var start = prefix(lane, sizes.x + sizes.y).x;
  for (var k = 0u; k < 2; k++) {
    let key = 2 * lane + k;
    if (key <= call.limit_) { atomicStore(&counters[call.argument_ + key], start); }
    scratch[key] = 0;
    scratch[${MAX_BUCKETS} + key] = start;
    start += sizes[k];
  }`,
  ),

  placeKeys: primitive(
    'atomic<u32>',
    BUCKET_COUNTS,
    `${RANKED_KEYS}
  for (var key = lane; key < call.limit_; key += 256) {
    let size = atomicLoad(&counts[key]);
    if (size > 0) { atomicStore(&counts[key], atomicAdd(&scratch[${MAX_BUCKETS} + key], size)); }
  }
  workgroupBarrier();
  for (var k = 0u; k < 4; k++) {
    if (keys[k] < call.limit_) { output[atomicLoad(&counts[keys[k]]) + ranks[k]] = first + 256 * k + lane; }
  }`,
  ),

  countDigits: primitive(
    'u32',
    DIGITS,
    `
  for (var at = first + lane; at < min(first + ${TILE}, count); at += 256) { atomicAdd(&places[digitOf(indexAt(at))], 1); }
  workgroupBarrier();
  scratch[lane * ${SORT_TILES} + group.x] = atomicLoad(&places[lane]);`,
  ),

  /** One workgroup for each digit. */
  scanDigits: primitive(
    'u32',
    '',
    `
  var sum = 0u;
  for (var start = 0u; start * ${TILE} < count; start += 256) {
    let at = group.x * ${SORT_TILES} + start + lane;
    let within = prefix(lane, select(0, scratch[at], (start + lane) * ${TILE} < count));
    scratch[at] = sum + within.x;
    sum += within.y;
  }
  if (lane == 0) { scratch[${256 * SORT_TILES} + group.x] = sum; }`,
    false,
  ),

  /** Each digit has a bit for each lane that holds it. A lane's rank is the number of bits below its own. */
  placeDigits: primitive(
    'u32',
    `${DIGITS}
var<workgroup> holders: array<atomic<u32>, 2048>;`,
    `
  atomicStore(&places[lane], prefix(lane, scratch[${256 * SORT_TILES} + lane]).x + scratch[lane * ${SORT_TILES} + group.x]);
  for (var start = first; start < min(first + ${TILE}, count); start += 256) {
    let isHeld = start + lane < count;
    let index = indexAt(min(start + lane, count - 1));
    let digit = digitOf(index);
    if (isHeld) { atomicOr(&holders[8 * digit + lane / 32], 1u << (lane % 32)); }
    workgroupBarrier();
    var place = atomicLoad(&places[digit]) + countOneBits(atomicLoad(&holders[8 * digit + lane / 32]) & ((1u << (lane % 32)) - 1));
    for (var word = 0u; word < lane / 32; word++) { place += countOneBits(atomicLoad(&holders[8 * digit + word])); }
    if (isHeld) { output[place] = index; }
    workgroupBarrier();
    for (var word = 0u; word < 8; word++) { atomicAdd(&places[lane], countOneBits(atomicExchange(&holders[8 * lane + word], 0))); }
    workgroupBarrier();
  }`,
  ),
} satisfies Record<string, Shader>;

/** The WGSL that the GPU back end adds to the kernels: their entry point, and its own primitives. */

/** Words of the counters that say why the device has stopped. While `job` is not 0, every dispatch does nothing. */
export const Halt = { job: 0, command: 1, needed: 2 } as const;

/** What one dispatch is told. A counter of 0 means none. `limit` is the count when `end` is none. */
export const CALL_FIELDS = ['begin', 'end', 'limit', 'argument', 'guard', 'round', 'job', 'command'] as const;
export type Call = Partial<Record<(typeof CALL_FIELDS)[number], number>>;

export const CALL_BINDING = 999;
export const WORKGROUP = 128;
/** Elements that one workgroup of a primitive takes at a time. */
export const TILE = 1024;
export const MAX_BUCKETS = 512;

export interface Shader {
  readonly wgsl: string;
  readonly bindings: readonly number[];
  readonly written: readonly number[];
}

const CALL = `
struct Call { ${CALL_FIELDS.map((field) => `${field}_: u32`).join(', ')} }
@group(0) @binding(${CALL_BINDING}) var<uniform> call: Call;`;

function prelude(read: (index: string) => string): string {
  return `${CALL}
fn counter_(index: u32) -> u32 { return ${read('index')}; }
fn isDue_() -> bool { return counter_(${Halt.job}) == 0 && (call.guard_ == 0 || counter_(call.guard_) > call.round_); }
fn end_() -> u32 { return select(counter_(call.end_), call.limit_, call.end_ == 0); }`;
}

const ATOMIC_COUNTERS = `@group(0) @binding(0) var<storage, read_write> counters: array<atomic<u32>>;`;
const ATOMIC_PRELUDE = prelude((index) => `atomicLoad(&counters[${index}])`);
const PLAIN_PRELUDE = `@group(0) @binding(0) var<storage, read> counters: array<u32>;${prelude((index) => `counters[${index}]`)}`;

/** Buffers that a kernel only reads are declared so, which lets drivers cache them. Atomics must stay writable. */
export function kernelShader(name: string, { wgsl, bindings, written }: Shader): Shader {
  const hasAtomics = (type: string): boolean =>
    type.startsWith('atomic') || new RegExp(`struct ${type} \\{[^}]*atomic`).test(wgsl);
  const writable = [...written];
  const declared = wgsl.replaceAll(
    /@binding\((\d+)\) var<storage, read_write> \w+: array<(\w+)/g,
    (text, binding, type) => {
      if (hasAtomics(type)) writable.push(Number(binding));
      return writable.includes(Number(binding)) ? text : text.replace('read_write', 'read');
    },
  );
  // The count is on the device, so the host launches a guess at it, and each invocation strides over the rest.
  const entry = `${bindings.includes(0) ? ATOMIC_PRELUDE : PLAIN_PRELUDE}
@compute @workgroup_size(${WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if (!isDue_()) { return; }
  let end = end_();
  for (var index = select(counter_(call.begin_), 0, call.begin_ == 0) + id.x; index < end; index += groups.x * ${WORKGROUP}) {
    ${name}(index, call.argument_);
  }
}`;
  return { wgsl: declared + entry, bindings: [...new Set([0, ...bindings])], written: writable };
}

/** A primitive binds the counters, its input, its output and a scratch buffer, at these numbers. */
export const Primitive = { input: 2, output: 3, scratch: 4 } as const;

/** `count` is 0 where the dispatch should do nothing, and the same in every invocation, as barriers require. */
function primitive(scratchType: string, declarations: string, body: string): Shader {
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
  if (told.x == 0 || (first >= count && group.x > 0)) { return; }
  ${body}
}`;
  const bindings = [0, ...Object.values(Primitive)];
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

export const PRIMITIVES = {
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
} satisfies Record<string, Shader>;

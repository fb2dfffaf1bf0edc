/** The WGSL that the GPU back end adds to the kernels: their entry point, and the parameters that give its range. */
import type { Shader } from '../backend.ts';

/** Words of the counters that say why the device has halted. While `job` is not 0, every dispatch does nothing. */
export const Halt = { job: 0, command: 1, needed: 2 } as const;

/**
 * The uniform parameters of one dispatch. `begin`, `end` and `guard` are indices of counters, or 0 for none. With no
 * `end`, the count is `limit`. A serial dispatch has `rounds` rounds. From each to the next it adds `rangeStep` to `begin`
 * and `end`, `roundStep` to `round`, and 1 to `argument`.
 */
export const CALL_FIELDS = [
  'begin',
  'end',
  'limit',
  'argument',
  'guard',
  'round',
  'job',
  'command',
  'rounds',
  'rangeStep',
  'roundStep',
] as const;
export type Call = Partial<Record<(typeof CALL_FIELDS)[number], number>>;

export const CALL_BINDING = 999;
/** Invocations in every workgroup: the most that compatibility mode allows by default. */
export const WORKGROUP = 128;
/** Invocations take aligned runs of this many indices, so that they line up with interleaved records. */
const ALIGNMENT = 32;

const CALL = `
struct Call { ${CALL_FIELDS.map((field) => `${field}_: u32`).join(', ')} }
@group(0) @binding(${CALL_BINDING}) var<uniform> call: Call;`;

/** Atomic loads of one word queue up, so an absent counter is not loaded. */
function prelude(read: (index: string) => string): string {
  return `${CALL}
fn counter_(index: u32) -> u32 { return ${read('index')}; }
fn counterOr_(index: u32, otherwise: u32) -> u32 { if (index == 0) { return otherwise; } return counter_(index); }
fn isDueIn_(round: u32) -> bool { return (counter_(${Halt.job}) == 0) & (counterOr_(call.guard_, 1) > round); }
fn isDue_() -> bool { return isDueIn_(call.round_); }
fn end_() -> u32 { return counterOr_(call.end_, call.limit_); }`;
}

export const ATOMIC_COUNTERS = `@group(0) @binding(0) var<storage, read_write> counters: array<atomic<u32>>;`;
export const ATOMIC_PRELUDE = prelude((index) => `atomicLoad(&counters[${index}])`);
const PLAIN_COUNTERS = `@group(0) @binding(0) var<storage, read> counters: array<u32>;`;
const PLAIN_PRELUDE = prelude((index) => `counters[${index}]`);

function withEntry({ wgsl, bindings, written }: Shader, entry: string): Shader {
  const counters = bindings.includes(0) ? '' : PLAIN_COUNTERS;
  return {
    wgsl: wgsl + counters + (written.includes(0) ? ATOMIC_PRELUDE : PLAIN_PRELUDE) + entry,
    bindings: [...new Set([0, ...bindings])],
    written,
  };
}

/** The count is on the device, so the host dispatches an estimate, and each invocation strides over the rest. */
export function kernelShader(name: string, shader: Shader): Shader {
  return withEntry(
    shader,
    `
@compute @workgroup_size(${WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let begin = counterOr_(call.begin_, 0);
  let end = end_() * u32(isDue_());
  for (var index = begin - begin % ${ALIGNMENT} + id.x; index < end; index += groups.x * ${WORKGROUP}) {
    if (index >= begin) { ${name}(index, call.argument_); }
  }
}`,
  );
}

/** One workgroup runs a loop's rounds or a series' ranges in turn, with a barrier where there would be a dispatch. */
export function serialShader(name: string, shader: Shader): Shader {
  return withEntry(
    shader,
    `
var<workgroup> task_: vec3u;
@compute @workgroup_size(${WORKGROUP})
fn main(@builtin(local_invocation_index) local: u32) {
  for (var done = 0u; done < call.rounds_; done++) {
    if (local == 0) {
      let shift = done * call.rangeStep_;
      let isDue = isDueIn_(call.round_ + done * call.roundStep_);
      task_ = vec3u(counterOr_(call.begin_ + shift, 0), counterOr_(call.end_ + shift, call.limit_), u32(isDue));
    }
    let task = workgroupUniformLoad(&task_);
    if (task.z == 0) { return; }
    for (var index = task.x + local; index < task.y; index += ${WORKGROUP}) {
      ${name}(index, call.argument_ + done);
    }
    storageBarrier();
  }
}`,
  );
}

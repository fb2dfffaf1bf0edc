import type { Command } from '../backend.ts';
import type { Budgets } from './budgets.ts';
import { SCRATCH_WORDS, type Entry, type Launch } from './dispatches.ts';
import type { ErrorMonitor } from './errors.ts';
import { Usage } from './flags.ts';
import { labelOf, type ShaderLibrary } from './library.ts';
import { schedule } from './schedule.ts';
import { CALL_BINDING, CALL_FIELDS } from './shaders.ts';
import type { Storage } from './storage.ts';

/** Uniform offsets must be multiples of this. */
export const CALL_BYTES = 256;
const CALL_WORDS = CALL_BYTES / 4;
export const MAX_CALLS = 4096;

interface Bound {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
}

/** One dispatch, ready to encode. */
export interface PlannedDispatch extends Launch, Bound {}

export interface Plan {
  readonly dispatches: readonly PlannedDispatch[];
  /** What `Planner.calls` must hold for them. */
  readonly calls: Uint32Array;
}

interface Schedule {
  readonly version: number;
  readonly first: number;
  readonly launches: readonly Launch[];
  plan?: Plan;
}

function callsOf(launches: readonly Launch[]): Uint32Array {
  const words = new Uint32Array(launches.length * CALL_WORDS);
  launches.forEach(({ call }, at) =>
    CALL_FIELDS.forEach((field, word) => (words[at * CALL_WORDS + word] = call[field] ?? 0)),
  );
  return words;
}

/** Gives a job's dispatches their pipelines and buffers. Plans are cached, as most steps repeat the last one's commands. */
export class Planner {
  /** Each dispatch's `Call`, `CALL_BYTES` apart. */
  readonly calls: GPUBuffer;
  /** By pool, the counter that it must fit, for each `Reserve` planned so far. */
  readonly reserved = new Map<string, number>();
  private readonly device: GPUDevice;
  private readonly errors: ErrorMonitor;
  private readonly storage: Storage;
  private readonly budgets: Budgets;
  private readonly library: ShaderLibrary;
  private readonly scratch = new Map<keyof typeof SCRATCH_WORDS, GPUBuffer>();
  private readonly bound = new Map<string, Bound>();
  private readonly schedules = new WeakMap<readonly Command[], Schedule>();
  private boundVersion = -1;

  constructor(device: GPUDevice, errors: ErrorMonitor, storage: Storage, budgets: Budgets, library: ShaderLibrary) {
    this.device = device;
    this.errors = errors;
    this.storage = storage;
    this.budgets = budgets;
    this.library = library;
    this.calls = device.createBuffer({ size: MAX_CALLS * CALL_BYTES, usage: Usage.uniform | Usage.copyTarget });
  }

  /** The shaders that `plan` would have to compile. */
  missingFor(commands: readonly Command[], first: number): Entry[] {
    const { launches, plan } = this.scheduleFor(commands, first);
    return plan ? [] : launches.flatMap(({ entry }) => (this.library.isCompiled(entry) ? [] : entry));
  }

  /** `calls` is valid until the next call of this. */
  plan(commands: readonly Command[], first: number, job: number): Plan {
    const scheduled = this.scheduleFor(commands, first);
    const plan = (scheduled.plan ??= {
      dispatches: scheduled.launches.map((launch) => ({ ...launch, ...this.bind(launch) })),
      calls: callsOf(scheduled.launches),
    });
    for (let at = CALL_FIELDS.indexOf('job'); at < plan.calls.length; at += CALL_WORDS) plan.calls[at] = job;
    return plan;
  }

  dispose(): void {
    for (const buffer of [this.calls, ...this.scratch.values()]) buffer.destroy();
  }

  private scheduleFor(commands: readonly Command[], first: number): Schedule {
    const { storage, budgets, library } = this;
    const version = storage.version + budgets.version + library.version;
    let scheduled = this.schedules.get(commands);
    if (scheduled?.version !== version || scheduled.first !== first) {
      const launches = schedule(commands, first, {
        budgets,
        capacityOf: (pool) => storage.capacityOf(pool),
        isCompiled: (entry) => library.isCompiled(entry),
      });
      for (const { command } of launches)
        if (command.kind === 'reserve') this.reserved.set(command.pool, command.counter);
      this.schedules.set(commands, (scheduled = { version, first, launches }));
    }
    return scheduled;
  }

  private scratchFor(kind: keyof typeof SCRATCH_WORDS): GPUBuffer {
    const buffer =
      this.scratch.get(kind) ?? this.device.createBuffer({ size: 4 * SCRATCH_WORDS[kind], usage: Usage.storage });
    this.scratch.set(kind, buffer);
    return buffer;
  }

  /** In the order of a primitive's bindings. */
  private buffersOf({ kind }: Command, operands: readonly string[]): GPUBuffer[] {
    const buffers = ['counters', ...operands].map((name) => this.storage.buffer(name));
    return kind in SCRATCH_WORDS
      ? buffers.toSpliced(3, 0, this.scratchFor(kind as keyof typeof SCRATCH_WORDS))
      : buffers;
  }

  private bind({ command, entry, operands }: Launch): Bound {
    const { storage } = this;
    if (this.boundVersion !== storage.version) this.bound.clear();
    this.boundVersion = storage.version;
    const key = `${labelOf(entry)} ${operands}`;
    let bound = this.bound.get(key);
    if (!bound) {
      const { pipeline, layout, bindings, outcome } = this.library.pipelineOf(entry);
      // Another world may have compiled it, and its error may not have arrived yet.
      this.errors.watch(outcome);
      const buffers = operands
        ? this.buffersOf(command, operands)
        : bindings.map((binding) => storage.buffer(storage.specs[binding].name));
      const entries = [
        ...bindings.map((binding, at) => ({ binding, resource: { buffer: buffers[at] } })),
        { binding: CALL_BINDING, resource: { buffer: this.calls, size: CALL_BYTES } },
      ];
      bound = { pipeline, bindGroup: this.device.createBindGroup({ layout, entries }) };
      this.bound.set(key, bound);
    }
    return bound;
  }
}

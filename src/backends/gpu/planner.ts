import { labelOf, type Command, type Group, type Range, type Scan } from '../backend.ts';
import type { Budgets } from './budgets.ts';
import { Usage } from './flags.ts';
import { pipelineFor, type Pipeline } from './pipelines.ts';
import {
  CALL_BINDING,
  CALL_FIELDS,
  kernelShader,
  MAX_BUCKETS,
  PRIMITIVES,
  TILE,
  WORKGROUP,
  type Call,
  type Shader,
} from './shaders.ts';
import type { Storage } from './storage.ts';

/** Uniform offsets must be multiples of this. */
export const CALL_BYTES = 256;
export const MAX_CALLS = 4096;
/** Enough invocations to fill the largest GPU. More would only be launched to find nothing to do. */
const MAX_WORKGROUPS = 4096;
/** The most workgroups in a dispatch, and so the most tiles in a scan. */
const MAX_TILES = 65535;

/** One dispatch, ready to encode. */
export interface Launch {
  readonly label: string;
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
  readonly workgroups: number;
  readonly call: Call;
}

/**
 * Turns commands into dispatches. Where the device may need more room or more rounds, it adds a check that stops it.
 */
export class Planner {
  /** Each launch's `Call`, `CALL_BYTES` apart. */
  readonly calls: GPUBuffer;
  private readonly device: GPUDevice;
  private readonly storage: Storage;
  private readonly budgets: Budgets;
  private readonly shaders: Readonly<Record<string, Shader>>;
  private readonly scratch: Record<'scan' | 'group', GPUBuffer>;
  private readonly bound = new Map<string, Pick<Launch, 'pipeline' | 'bindGroup'>>();
  private boundVersion = -1;

  constructor(device: GPUDevice, storage: Storage, budgets: Budgets, shaders: Readonly<Record<string, Shader>>) {
    this.device = device;
    this.storage = storage;
    this.budgets = budgets;
    this.shaders = shaders;
    this.calls = device.createBuffer({ size: MAX_CALLS * CALL_BYTES, usage: Usage.uniform | Usage.copyTarget });
    this.scratch = {
      scan: device.createBuffer({ size: 4 * MAX_TILES, usage: Usage.storage }),
      group: device.createBuffer({ size: 8 * MAX_BUCKETS, usage: Usage.storage }),
    };
  }

  plan(commands: readonly Command[], first: number, job: number): Launch[] {
    if (this.boundVersion !== this.storage.version) this.bound.clear();
    this.boundVersion = this.storage.version;
    const launches: Launch[] = [];
    /** Per counter, the last pass in which it was checked. */
    const checked = new Map<number, number>();
    const check = (command: number, end: number, limit: number): void => {
      const bound = this.bind('check', () => pipelineFor(this.device, 'check', () => PRIMITIVES.check));
      launches.push({ label: 'check', ...bound, workgroups: 1, call: { end, limit, job, command } });
    };
    for (let at = first; at < commands.length; at++) {
      const command = commands[at];
      const { guard } = command;
      if (guard && guard.round >= this.budgets.of(guard)) {
        if (checked.get(guard.counter) !== guard.pass) check(at, guard.counter, guard.round);
        checked.set(guard.counter, guard.pass);
      } else if (command.kind === 'reserve') {
        check(at, command.counter, this.storage.capacityOf(command.pool));
      } else {
        this.launch(command, launches);
      }
    }
    return launches;
  }

  dispose(): void {
    for (const buffer of [this.calls, ...Object.values(this.scratch)]) buffer.destroy();
  }

  private launch(command: Exclude<Command, { kind: 'reserve' }>, launches: Launch[]): void {
    const { over, guard } = command;
    const range = typeof over === 'number' ? undefined : over;
    const size = range ? this.sizeOf(range) : (over as number);
    const call: Call = {
      begin: range?.from,
      end: range?.to,
      limit: size,
      argument: 0,
      guard: guard?.counter,
      round: guard?.round,
    };
    const label = labelOf(command);
    if (command.kind === 'dispatch') {
      const { kernel } = command;
      const { pipeline, bindGroup } = this.bind(kernel, () =>
        pipelineFor(this.device, kernel, () => kernelShader(kernel, this.shaders[kernel])),
      );
      call.argument = command.argument;
      launches.push({
        label,
        pipeline,
        bindGroup,
        workgroups: Math.min(Math.ceil(size / WORKGROUP), MAX_WORKGROUPS),
        call,
      });
      return;
    }
    if (command.kind === 'group') Object.assign(call, { limit: command.buckets, argument: command.starts });
    for (const pass of command.kind === 'scan'
      ? (['sumTiles', 'scanTiles'] as const)
      : (['countKeys', 'startBuckets', 'placeKeys'] as const)) {
      launches.push({
        label,
        ...this.bindPrimitive(pass, command),
        workgroups: pass === 'startBuckets' ? 1 : Math.ceil(size / TILE),
        call,
      });
    }
  }

  private sizeOf({ pool, share = 1 }: Range): number {
    return Math.ceil(this.storage.capacityOf(pool) * share);
  }

  private bindPrimitive(pass: keyof typeof PRIMITIVES, command: Scan | Group): Pick<Launch, 'pipeline' | 'bindGroup'> {
    const [input, output] = command.kind === 'scan' ? [command.sizes, command.starts] : [command.keys, command.order];
    return this.bind(
      `${pass} ${input} ${output}`,
      () => pipelineFor(this.device, pass, () => PRIMITIVES[pass]),
      () => [...['counters', input, output].map((name) => this.storage.buffer(name)), this.scratch[command.kind]],
    );
  }

  private bind(key: string, compile: () => Pipeline, pick?: () => GPUBuffer[]): Pick<Launch, 'pipeline' | 'bindGroup'> {
    let bound = this.bound.get(key);
    if (!bound) {
      const { storage } = this;
      const { pipeline, layout, bindings } = compile();
      const buffers = pick?.() ?? bindings.map((binding) => storage.buffer(storage.specs[binding].name));
      const entries = [
        ...bindings.map((binding, at) => ({ binding, resource: { buffer: buffers[at] } })),
        { binding: CALL_BINDING, resource: { buffer: this.calls, size: 4 * CALL_FIELDS.length } },
      ];
      bound = { pipeline, bindGroup: this.device.createBindGroup({ layout, entries }) };
      this.bound.set(key, bound);
    }
    return bound;
  }
}

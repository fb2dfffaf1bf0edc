import type { Backend, BufferSpec, Copy, Download, Fault, Job, Lap, Program, Shader } from '../backend.ts';
import { Budgets } from './budgets.ts';
import { decodeTiming, encodeLaunches, encodeTimedLaunches } from './encode.ts';
import { MAP_READ, Usage } from './flags.ts';
import { Lane } from './lane.ts';
import { faultIn } from './pipelines.ts';
import { Planner } from './planner.ts';
import { Halt, kernelShader } from './shaders.ts';
import { Storage } from './storage.ts';

/** How many unconfirmed jobs may be on the device: at first, just after a stop, and at most. */
const WINDOW = { first: 32, afterStop: 2, most: 256 } as const;
/** Looks at the counters that may be under way at once, besides those that come with reads. */
const MAX_LOOKS = 3;
const WORDS_A_WRITE = 2 ** 20;

interface Entry extends Job {
  readonly serial: number;
  /** The command to start from. */
  resume: number;
  /** If it is timed, the commands before that one. */
  laps?: Lap[];
  readonly wanted?: Download<unknown> | 'timing';
  readonly promise?: { resolve(value: unknown): void; reject(error: Error): void };
}

/** Part of a buffer to bring back with the counters, and what to do with it. */
interface Parcel {
  readonly source: GPUBuffer;
  readonly offset: number;
  readonly bytes: number;
  readonly deliver: (words: Float32Array, counters: Uint32Array) => void;
  /** In place of `deliver`, if the device stopped within its job. */
  readonly salvage?: (words: Float32Array) => void;
}

/**
 * Submits jobs without waiting, and keeps each in a journal until the device is known to have finished it. A device
 * that runs out of room or rounds stops at that command, and ignores all that follow. When the host sees that, it
 * makes room and submits the rest again, so nothing is lost and no result depends on a capacity.
 */
export class GpuBackend implements Backend {
  private readonly device: GPUDevice;
  private readonly lane: Lane;
  private readonly shaders: Record<string, Shader>;
  private readonly storage: Storage;
  private readonly budgets = new Budgets();
  private readonly planner: Planner;
  private readonly journal: Entry[] = [];
  private readonly unsettled = new Set<Entry>();
  /** How many of the journal's entries are on the device. */
  private submitted = 0;
  private window: number = WINDOW.first;
  private serial = 0;
  /** Counts stops, so that a report of one already dealt with is ignored. */
  private stops = 0;
  private looks = 0;
  private failure: Error | undefined;

  constructor(device: GPUDevice, buffers: readonly BufferSpec[], shaders: Readonly<Record<string, Shader>>) {
    this.device = device;
    this.lane = new Lane(device);
    this.shaders = { ...shaders };
    this.storage = new Storage(device, this.lane, buffers);
    this.planner = new Planner(device, this.storage, this.budgets, this.shaders);
  }

  reserve(pool: string, elements: number): void {
    this.storage.reserve(pool, elements);
  }

  /** By a kernel, so that like any other it is passed over while the device is stopped. */
  write(to: string, toWord: number, words: Uint32Array): void {
    this.reserve('staging', Math.min(words.length, WORDS_A_WRITE));
    for (let done = 0; done < words.length; done += WORDS_A_WRITE) {
      const count = Math.min(words.length - done, WORDS_A_WRITE);
      this.run({
        uploads: { staging: new Uint8Array(words.buffer, words.byteOffset + 4 * done, 4 * count) },
        commands: [{ kind: 'move', words: count, from: 'staging', fromWord: 0, to, toWord: toWord + done }],
      });
    }
  }

  keep(words: Uint32Array): Uint32Array {
    return words.slice();
  }

  run(job: Job): void {
    this.enqueue(job);
  }

  fetch<T>(job: Job, download: Download<T>): Promise<T> {
    return new Promise((resolve, reject) => this.enqueue(job, download, { resolve, reject }));
  }

  time(job: Job): Promise<Lap[]> {
    return new Promise((resolve, reject) => this.enqueue(job, 'timing', { resolve, reject }));
  }

  define(program: Program): Promise<Fault | undefined> {
    this.shaders[program.name] = program;
    return faultIn(this.device, kernelShader(program.name, program).wgsl);
  }

  encode(encoder: GPUCommandEncoder, record: () => void): void {
    queueMicrotask(() => this.keepWatch());
    this.lane.lend(encoder, record);
  }

  dispose(): void {
    this.fail(new Error('The world was disposed before this read finished'));
    this.storage.dispose();
    this.planner.dispose();
  }

  private enqueue(
    { uploads, commands, copiesIn, copiesOut }: Job,
    wanted?: Entry['wanted'],
    promise?: Entry['promise'],
  ): void {
    if (this.failure) throw this.failure;
    if (wanted && this.lane.isLent) throw new Error('encode: nothing can be read until the encoder has been submitted');
    const copies = Object.fromEntries(Object.entries(uploads).map(([name, bytes]) => [name, bytes.slice()]));
    const kept = { uploads: copies, commands, copiesIn: copiesIn && this.snapshot(copiesIn), copiesOut };
    const entry = { ...kept, serial: ++this.serial, resume: 0, wanted, promise };
    this.journal.push(entry);
    if (promise) this.unsettled.add(entry);
    this.pump();
  }

  /** A job may run later, or again, by when the caller's buffers may hold something else. */
  private snapshot(copies: readonly Copy[]): Copy[] {
    const encoder = this.device.createCommandEncoder();
    const snapshots = copies.map((copy) => {
      const outside = this.device.createBuffer({ size: copy.bytes, usage: Usage.copySource | Usage.copyTarget });
      encoder.copyBufferToBuffer(copy.outside, 0, outside, 0, copy.bytes);
      return { ...copy, outside };
    });
    this.device.queue.submit([encoder.finish()]);
    return snapshots;
  }

  private pump(): void {
    while (this.submitted < Math.min(this.journal.length, this.window)) this.submit(this.journal[this.submitted++]);
  }

  private submit(entry: Entry): void {
    const { device, lane, storage, planner } = this;
    const { wanted } = entry;
    const { launches, calls } = planner.plan(entry.commands, entry.resume, entry.serial);
    for (const [name, bytes] of Object.entries(entry.uploads)) lane.write(storage.buffer(name), bytes);
    lane.write(planner.calls, new Uint8Array(calls.buffer));
    const encoder = lane.open();
    const settle = (value: unknown): void => {
      this.unsettled.delete(entry);
      entry.promise!.resolve(value);
    };
    if (wanted === 'timing') {
      const { stamps, querySet } = encodeTimedLaunches(device, encoder, launches);
      const lapsUpTo = (end: number, words: Float32Array): Lap[] => {
        const done = new Set(entry.commands.slice(0, end));
        return [...(entry.laps ?? []), ...decodeTiming(launches, words).filter(({ command }) => done.has(command))];
      };
      this.send(encoder, entry.serial, {
        source: stamps,
        offset: 0,
        bytes: stamps.size,
        deliver: (words) => settle(lapsUpTo(entry.commands.length, words)),
        salvage: (words) => (entry.laps = lapsUpTo(entry.resume, words)),
      });
      stamps.destroy();
      querySet.destroy();
      return;
    }
    for (const { outside, buffer, offset, bytes } of entry.copiesIn ?? [])
      encoder.copyBufferToBuffer(outside, 0, storage.buffer(buffer), offset, bytes);
    encodeLaunches(encoder, launches);
    for (const { outside, buffer, offset, bytes } of entry.copiesOut ?? [])
      encoder.copyBufferToBuffer(storage.buffer(buffer), offset, outside, 0, bytes);
    if (wanted) {
      const deliver: Parcel['deliver'] = (words, counters) => settle(wanted.decode(words, counters));
      this.send(encoder, entry.serial, {
        source: storage.buffer(wanted.buffer),
        offset: storage.bytesOf(wanted.buffer, wanted.first ?? 0),
        bytes: storage.bytesOf(wanted.buffer, wanted.elements),
        deliver,
      });
    } else if (this.looks < MAX_LOOKS && !lane.isLent) {
      this.send(encoder, entry.serial);
    } else {
      lane.close(encoder);
    }
  }

  /** Submits an encoder, with a copy of the counters and the parcel at its end, and reads those once they arrive. */
  private send(encoder: GPUCommandEncoder, serial: number, parcel?: Parcel): void {
    const counters = this.storage.buffer('counters');
    const { size } = counters;
    const copy = this.device.createBuffer({
      size: size + (parcel?.bytes ?? 0),
      usage: Usage.mapRead | Usage.copyTarget,
    });
    encoder.copyBufferToBuffer(counters, 0, copy, 0, size);
    if (parcel) encoder.copyBufferToBuffer(parcel.source, parcel.offset, copy, size, parcel.bytes);
    this.device.queue.submit([encoder.finish()]);
    const { stops } = this;
    this.looks++;
    const { allocated } = this.storage;
    Promise.resolve()
      .then(() => copy.mapAsync(MAP_READ))
      .finally(() => allocated)
      .then(() => {
        this.looks--;
        if (this.failure) return;
        const bytes = copy.getMappedRange();
        const seen = new Uint32Array(bytes, 0, size / 4);
        if (seen[Halt.job] === 0) {
          parcel?.deliver(new Float32Array(bytes, size), seen);
          this.confirm(serial, seen);
        } else if (stops === this.stops) {
          this.recover(seen);
          if (seen[Halt.job] === serial) parcel?.salvage?.(new Float32Array(bytes, size));
        }
        this.pump();
        this.keepWatch();
      })
      .catch((cause: Error) => this.fail(new Error(`The GPU back end has failed: ${cause.message}`, { cause })))
      .finally(() => copy.destroy());
  }

  /** Makes sure that the host will hear of the jobs on the device. */
  private keepWatch(): void {
    if (this.looks === 0 && this.submitted > 0)
      this.send(this.device.createCommandEncoder(), this.journal[this.submitted - 1].serial);
  }

  private forgetBefore(serial: number): void {
    const finished = Math.max(serial - (this.journal[0]?.serial ?? serial), 0);
    for (const { copiesIn = [] } of this.journal.splice(0, finished))
      for (const { outside } of copiesIn) outside.destroy();
    this.submitted -= finished;
  }

  private confirm(serial: number, counters: Uint32Array): void {
    this.forgetBefore(serial + 1);
    this.budgets.observe(counters);
    this.window = Math.min(
      this.journal.length === 0 ? Math.max(this.window, WINDOW.first) : this.window + 1,
      WINDOW.most,
    );
  }

  private recover(counters: Uint32Array): void {
    this.forgetBefore(counters[Halt.job]);
    const [entry] = this.journal;
    entry.resume = counters[Halt.command];
    const command = entry.commands[entry.resume];
    if (command.kind === 'reserve') this.storage.reserve(command.pool, counters[Halt.needed]);
    else this.budgets.raise(command.guard!, counters[Halt.needed]);
    this.device.queue.writeBuffer(this.storage.buffer('counters'), 4 * Halt.job, new Uint32Array(1));
    this.stops++;
    this.submitted = 0;
    this.window = WINDOW.afterStop;
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const { promise } of this.unsettled) promise!.reject(this.failure);
    this.unsettled.clear();
    this.journal.length = this.submitted = 0;
  }
}

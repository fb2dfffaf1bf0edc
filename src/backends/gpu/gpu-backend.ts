import type {
  Backend,
  BufferSpec,
  Command,
  Progress,
  Copy,
  DispatchTime,
  Download,
  Fault,
  Job,
  Program,
  Shader,
} from '../backend.ts';
import { Budgets } from './budgets.ts';
import { decodeTiming, encodeCopiesIn, encodeCopiesOut, encodeDispatches, encodeTimedDispatches } from './encode.ts';
import { ErrorMonitor, inErrorScopes } from './errors.ts';
import { Usage } from './flags.ts';
import { ShaderLibrary } from './library.ts';
import { compileErrorIn } from './pipelines.ts';
import { Planner, type PlannedDispatch } from './planner.ts';
import { Readback, type BufferRange, type Contents } from './readback.ts';
import { Receipts } from './receipts.ts';
import { Recorder } from './recorder.ts';
import { Halt, kernelShader } from './shaders.ts';
import { Storage } from './storage.ts';

/** How many unconfirmed jobs may be on the device: at first, just after a halt, and at most. */
const WINDOW = { first: 32, afterHalt: 2, most: 256 } as const;
/** A job that reads nothing gets a read-back of the counters only while fewer than this many are in flight. */
const MAX_READBACKS = 3;
const NEARLY_FULL = 0.8;
const WORDS_PER_WRITE = 2 ** 20;
export const GPU_CONCURRENCY = 2048;

interface Entry extends Job {
  readonly serial: number;
  /** The command to start from. */
  resume: number;
  /** For a timed job, the times of the commands before `resume`. */
  times?: DispatchTime[];
  readonly result?: Download<unknown> | 'timing';
  readonly promise?: { resolve(value: unknown): void; reject(error: Error): void };
}

/** Part of a buffer to read back with the counters, and what to do with it. */
interface Read extends BufferRange {
  readonly onDone: (contents: Contents) => void;
  /** Called instead if the device halted within this job. */
  readonly onHalt?: (contents: Contents) => void;
}

/**
 * Submits jobs without waiting, and keeps each in a journal until the device is known to have finished it. A device
 * that runs out of room or rounds halts at that command, and ignores all that follow. When the host sees that, it
 * makes room and submits the rest again, so nothing is lost and no result depends on a capacity.
 */
export class GpuBackend implements Backend {
  readonly concurrency = GPU_CONCURRENCY;
  private readonly device: GPUDevice;
  private readonly errors: ErrorMonitor;
  private readonly recorder: Recorder;
  private readonly receipts: Receipts;
  private readonly library: ShaderLibrary;
  private readonly storage: Storage;
  private readonly budgets = new Budgets();
  private readonly planner: Planner;
  private readonly journal: Entry[] = [];
  private readonly unsettled = new Set<Entry>();
  private readonly limits = new Map<string, { most: number; message: string }>();
  /** Per counter, the serial of the last job that resets it. */
  private readonly resetBy = new Map<number, number>();
  /** The counters as the last confirmed job left them. */
  private reported = { serial: 0, counters: new Uint32Array() };
  /** How many of the journal's entries are on the device. */
  private submitted = 0;
  private window: number = WINDOW.first;
  private serial = 0;
  /** Counts halts, so that a report of one already dealt with is ignored. */
  private halts = 0;
  private readbacksInFlight = 0;
  /** Whether the next job to submit is waiting for its shaders. */
  private isCompiling = false;
  private failure: Error | undefined;

  constructor(device: GPUDevice, buffers: readonly BufferSpec[], shaders: Readonly<Record<string, Shader>>) {
    const errors = new ErrorMonitor(device, (error) => this.fail(error));
    this.device = device;
    this.errors = errors;
    this.recorder = new Recorder(device);
    this.library = new ShaderLibrary(device, shaders);
    this.receipts = errors.capture(() => new Receipts(device));
    this.storage = new Storage(device, this.recorder, errors, buffers);
    this.planner = errors.capture(() => new Planner(device, errors, this.storage, this.budgets, this.library));
  }

  reserve(pool: string, elements: number): void {
    this.storage.reserve(pool, elements);
  }

  /** Copies with a dispatch, which is skipped like any other while the device is halted. */
  write(to: string, toWord: number, words: Uint32Array): void {
    this.reserve('staging', Math.min(words.length, WORDS_PER_WRITE));
    for (let done = 0; done < words.length; done += WORDS_PER_WRITE) {
      const count = Math.min(words.length - done, WORDS_PER_WRITE);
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

  peek(counter: number): number {
    return this.reported.serial >= (this.resetBy.get(counter) ?? 0) ? (this.reported.counters[counter] ?? 0) : 0;
  }

  limit(pool: string, most: number, message: string): void {
    this.limits.set(pool, { most: Math.min(most, this.storage.maxCapacityOf(pool)), message });
  }

  time(job: Job): Promise<DispatchTime[]> {
    return new Promise((resolve, reject) => this.enqueue(job, 'timing', { resolve, reject }));
  }

  define(program: Program): Promise<Fault | undefined> {
    this.library.shaders[program.name] = program;
    return compileErrorIn(this.device, kernelShader(program.name, program).wgsl);
  }

  async compile(commands: readonly Command[], isAll: boolean, onProgress?: Progress): Promise<void> {
    const error = await this.library.prepareFor(commands, isAll, onProgress);
    if (error) throw error;
  }

  encode(encoder: GPUCommandEncoder, record: () => void): void {
    if (!this.recorder.isExternal) this.onDevice(() => this.submitWaiting(true));
    const { version } = this.storage;
    queueMicrotask(() => this.ensureReadback());
    try {
      this.recorder.recordInto(encoder, record);
    } finally {
      // A buffer that grew gets its contents from a copy in this encoder, even if the encoder holds no job.
      if (this.storage.version !== version) this.onDevice(() => this.receipts.issue(encoder, true));
    }
  }

  dispose(): void {
    this.stop(new Error('The world was disposed before this read finished'));
    for (const part of [this.storage, this.planner, this.library, this.receipts]) part.dispose();
  }

  private enqueue(job: Job, result?: Entry['result'], promise?: Entry['promise']): void {
    if (this.errors.loss.error) this.fail(this.errors.loss.error);
    if (this.failure) throw this.failure;
    if (result && this.recorder.isExternal)
      throw new Error('encode: nothing can be read until the encoder has been submitted');
    const { commands, copiesOut } = job;
    const uploads = Object.fromEntries(Object.entries(job.uploads).map(([name, bytes]) => [name, bytes.slice()]));
    this.onDevice(() => {
      const copiesIn = job.copiesIn && this.duplicate(job.copiesIn);
      const entry = { uploads, commands, copiesIn, copiesOut, serial: ++this.serial, resume: 0, result, promise };
      this.journal.push(entry);
      for (const counter of job.resets ?? []) this.resetBy.set(counter, entry.serial);
      if (promise) this.unsettled.add(entry);
      this.submitWaiting(this.recorder.isExternal || (copiesOut ?? []).length > 0, entry);
      this.library.prepareAhead(commands);
    });
    if (this.failure) throw this.failure;
  }

  /** Runs device calls, and never throws. The world fails if they do, or if they raise a GPU error. */
  private onDevice(work: () => void): void {
    try {
      this.errors.capture(work);
    } catch {
      // `capture` has made the exception the world's failure.
    }
  }

  /** A job may run later, or again, by when the caller's buffers may hold something else. */
  private duplicate(copies: readonly Copy[]): Copy[] {
    const encoder = this.device.createCommandEncoder();
    const duplicates = copies.map((copy) => {
      const outside = this.device.createBuffer({ size: copy.bytes, usage: Usage.copySource | Usage.copyTarget });
      encoder.copyBufferToBuffer(copy.outside, 0, outside, 0, copy.bytes);
      return { ...copy, outside };
    });
    this.device.queue.submit([encoder.finish()]);
    return duplicates;
  }

  private get canSubmit(): boolean {
    return this.submitted < Math.min(this.journal.length, this.window);
  }

  /**
   * `current` is the entry whose call to the world has not yet returned. If the caller's own commands depend on it, it
   * `isUrgent`, and shaders are compiled at once. Otherwise a job waits for them.
   */
  private submitWaiting(isUrgent = false, current?: Entry): void {
    while (this.canSubmit) {
      const entry = this.journal[this.submitted];
      if (!isUrgent && !this.isCompiled(entry)) return;
      this.submitted++;
      this.submit(entry, entry === current);
    }
  }

  /** If a job's shaders are not ready, this has it submitted when they are. */
  private isCompiled({ commands, resume }: Entry): boolean {
    if (this.isCompiling) return false;
    const missing = this.planner.missingFor(commands, resume);
    if (missing.length === 0) return true;
    this.isCompiling = true;
    void this.library.prepare(missing).then((error) => {
      this.isCompiling = false;
      // Compiling a refused shader again, at once, fails the world with the device's own error.
      this.onDevice(() => this.submitWaiting(error !== undefined));
      this.ensureReadback();
    });
    return false;
  }

  private submit(entry: Entry, isCurrent: boolean): void {
    const { recorder, storage, planner } = this;
    const { result, serial, copiesIn = [], copiesOut = [] } = entry;
    const { dispatches, calls } = planner.plan(entry.commands, entry.resume, serial);
    for (const [name, bytes] of Object.entries(entry.uploads)) recorder.write(storage.buffer(name), bytes);
    recorder.write(planner.calls, new Uint8Array(calls.buffer));
    const encoder = recorder.begin();
    this.receipts.issue(encoder, recorder.isExternal);
    if (result === 'timing') return this.submitTimed(entry, encoder, dispatches);
    encodeCopiesIn(encoder, storage, copiesIn);
    encodeDispatches(encoder, dispatches);
    const areTargetsAlive = isCurrent || result !== undefined;
    if (areTargetsAlive) encodeCopiesOut(encoder, storage, copiesOut);
    if (result) {
      this.submitWithReadback(encoder, serial, {
        buffer: storage.buffer(result.buffer),
        offset: storage.bytesOf(result.buffer, result.first ?? 0),
        bytes: storage.bytesOf(result.buffer, result.elements),
        onDone: ({ words, counters }) => this.resolve(entry, result.decode(words, counters)),
      });
    } else if (this.readbacksInFlight < MAX_READBACKS && !recorder.isExternal) {
      this.submitWithReadback(encoder, serial);
    } else {
      recorder.end(encoder);
    }
    if (!areTargetsAlive && copiesOut.length > 0) this.copyOutLate(copiesOut);
  }

  /**
   * After a call that gives no promise, the caller is free to destroy or map its buffer. A later copy to it therefore
   * has a submit of its own, whose refusal harms nothing in the world and is ignored.
   */
  private copyOutLate(copies: readonly Copy[]): void {
    const copy = (): void => {
      const encoder = this.recorder.begin();
      encodeCopiesOut(encoder, this.storage, copies);
      this.recorder.end(encoder);
    };
    inErrorScopes(this.device, copy, () => {});
  }

  private submitTimed(entry: Entry, encoder: GPUCommandEncoder, dispatches: readonly PlannedDispatch[]): void {
    const { timestamps, querySet } = encodeTimedDispatches(this.device, encoder, dispatches);
    const timesUpTo = (end: number, words: Float32Array): DispatchTime[] => {
      const done = new Set(entry.commands.slice(0, end));
      return [...(entry.times ?? []), ...decodeTiming(dispatches, words).filter(({ command }) => done.has(command))];
    };
    this.submitWithReadback(encoder, entry.serial, {
      buffer: timestamps,
      offset: 0,
      bytes: timestamps.size,
      onDone: ({ words }) => this.resolve(entry, timesUpTo(entry.commands.length, words)),
      onHalt: ({ words }) => (entry.times = timesUpTo(entry.resume, words)),
    });
    timestamps.destroy();
    querySet.destroy();
  }

  /** `serial` is that of the last job that the read-back follows. */
  private submitWithReadback(encoder: GPUCommandEncoder, serial: number, read?: Read): void {
    const { device, halts } = this;
    const readback = new Readback(device, encoder, this.receipts, this.storage.buffer('counters'), read);
    device.queue.submit([encoder.finish()]);
    this.readbacksInFlight++;
    const onArrival = (contents: Contents): void => {
      this.readbacksInFlight--;
      if (this.failure) return;
      const haltedJob = contents.counters[Halt.job];
      if (haltedJob === 0) {
        read?.onDone(contents);
        this.confirm(serial, contents.counters);
      } else if (halts === this.halts) {
        this.onDevice(() => this.recover(contents.counters));
        if (haltedJob === serial) read?.onHalt?.(contents);
      }
      if (this.canSubmit) this.onDevice(() => this.submitWaiting());
      this.ensureReadback();
    };
    readback.receive(this.errors, onArrival).catch((error: Error) => this.fail(this.errors.loss.error ?? error));
  }

  /** Keeps a read-back in flight while any job is unconfirmed, so that a halt is always noticed. */
  private ensureReadback(): void {
    if (this.readbacksInFlight > 0 || this.submitted === 0) return;
    const { serial } = this.journal[this.submitted - 1];
    this.onDevice(() => this.submitWithReadback(this.device.createCommandEncoder(), serial));
  }

  private resolve(entry: Entry, value: unknown): void {
    this.unsettled.delete(entry);
    entry.promise!.resolve(value);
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
    this.growAhead(counters);
    this.reported = { serial, counters: counters.slice() };
    this.window = Math.min(
      this.journal.length === 0 ? Math.max(this.window, WINDOW.first) : this.window + 1,
      WINDOW.most,
    );
  }

  /** Grows the pools that are nearly full, so that the device need not halt for them. */
  private growAhead(counters: Uint32Array): void {
    const { storage } = this;
    for (const [pool, counter] of this.planner.reserved) {
      const capacity = storage.capacityOf(pool);
      const most = this.limits.get(pool)?.most ?? storage.maxCapacityOf(pool);
      if (counters[counter] > NEARLY_FULL * capacity && capacity < most)
        this.onDevice(() => storage.reserve(pool, capacity + 1));
    }
  }

  /** Provides what the halted command lacked, and marks it and all later work to be submitted again. */
  private recover(counters: Uint32Array): void {
    this.forgetBefore(counters[Halt.job]);
    const [entry] = this.journal;
    entry.resume = counters[Halt.command];
    const command = entry.commands[entry.resume];
    const limit = command.kind === 'reserve' ? this.limits.get(command.pool) : undefined;
    if (limit && counters[Halt.needed] > limit.most) throw new RangeError(limit.message);
    if (command.kind === 'reserve') this.storage.reserve(command.pool, counters[Halt.needed]);
    else this.budgets.noteHalt(command.guard!);
    this.budgets.observe(counters);
    this.device.queue.writeBuffer(this.storage.buffer('counters'), 4 * Halt.job, new Uint32Array(1));
    this.halts++;
    this.submitted = 0;
    this.window = WINDOW.afterHalt;
  }

  /** The failure's `cause` is WebGPU's own error or loss, where there is one. */
  private fail(error: Error): void {
    this.stop(new Error(`The GPU back end has failed: ${error.message}`, { cause: error.cause ?? error }));
  }

  /** Drops all work. Pending reads reject, and later jobs throw, with the first reason given. */
  private stop(reason: Error): void {
    this.failure ??= reason;
    for (const { promise } of this.unsettled) promise!.reject(this.failure);
    this.unsettled.clear();
    this.journal.length = this.submitted = 0;
  }
}

/** What a dispatch would cost a GPU, from a sample of its warps. */
import { SHADER_GROUP } from '../../src/compiler/shader/memory.ts';
import { LANES, type Warp, type WarpMemory } from './warp.ts';

export const SECTOR_BYTES = 32;
const [SECTOR_WORDS, ROW_WORDS] = [SECTOR_BYTES / 4, 4];
const SAMPLED_WARPS = 12;

export interface Buffers {
  /** Words are numbered as if no buffer were interleaved. */
  read(binding: number, word: number): number;
  /** The words in a record, if the buffer is interleaved. */
  interleavedWords(binding: number): number | undefined;
}

export interface DispatchCost {
  /** Of the sectors that each warp reads, and of those that it writes. One that it uses twice counts once. */
  bytes: number;
  /** How many of those the kernel asked for. */
  usedBytes: number;
  issued: number;
  busy: number;
  /** The instructions of the longest warp in the sample. */
  longest: number;
  /** The most atomic operations on one word. */
  contention: number;
}

/** Keeps a warp's stores to itself, and notes the words that it touches. */
class Trace implements WarpMemory {
  readonly loaded = new Set<number>();
  readonly stored = new Map<number, number>();
  readonly atomics = new Map<number, number>();
  private readonly buffers: Buffers;

  constructor(buffers: Buffers) {
    this.buffers = buffers;
  }

  load(binding: number, word: number): number {
    const place = this.placeOf(binding, word);
    if (!this.stored.has(place)) this.loaded.add(place);
    return this.stored.get(place) ?? this.buffers.read(binding, word);
  }

  store(binding: number, word: number, bits: number): void {
    this.stored.set(this.placeOf(binding, word), bits);
  }

  noteAtomic(binding: number, word: number): void {
    const place = this.placeOf(binding, word);
    this.atomics.set(place, (this.atomics.get(place) ?? 0) + 1);
  }

  /** Where a word is on a GPU. */
  private placeOf(binding: number, word: number): number {
    const width = this.buffers.interleavedWords(binding);
    if (!width) return binding * 2 ** 30 + word;
    const [record, field] = [Math.floor(word / width), word % width];
    const [lane, part] = [record % SHADER_GROUP, field % ROW_WORDS];
    return binding * 2 ** 30 + (record - lane) * width + (field - part) * SHADER_GROUP + lane * ROW_WORDS + part;
  }
}

const sectorsOf = (places: Iterable<number>): number =>
  new Set(Array.from(places, (place) => Math.floor(place / SECTOR_WORDS))).size;

export function sampleDispatch(
  warp: Warp,
  buffers: Buffers,
  begin: number,
  end: number,
  argument: number,
): DispatchCost {
  const firstWarp = Math.floor(begin / LANES);
  const warps = Math.ceil(end / LANES) - firstWarp;
  const samples = Math.min(warps, SAMPLED_WARPS);
  const weight = warps / samples;
  const cost = { bytes: 0, usedBytes: 0, issued: 0, busy: 0, longest: 0, contention: 0 };
  const atomics = new Map<number, number[]>();
  for (let sample = 0; sample < samples; sample++) {
    const first = LANES * (firstWarp + Math.floor((sample + 0.5) * weight));
    const mask = (2 ** Math.min(end - first, LANES) - 2 ** Math.max(begin - first, 0)) | 0;
    const trace = new Trace(buffers);
    const { issued, busy } = warp.run(first, mask, argument, trace);
    cost.bytes += weight * SECTOR_BYTES * (sectorsOf(trace.loaded) + sectorsOf(trace.stored.keys()));
    cost.usedBytes += weight * 4 * (trace.loaded.size + trace.stored.size);
    cost.issued += weight * issued;
    cost.busy += weight * busy;
    cost.longest = Math.max(cost.longest, issued);
    for (const [place, count] of trace.atomics) atomics.set(place, [...(atomics.get(place) ?? []), count]);
  }
  // A word that several sampled warps meet on is taken to be met as often by the rest.
  for (const counts of atomics.values())
    cost.contention = Math.max(cost.contention, counts.reduce((p, q) => p + q) * (counts.length > 1 ? weight : 1));
  return cost;
}

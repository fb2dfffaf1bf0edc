/*
 * Each stage declares the buffers and counters that it owns, once, in the `state.ts` of its folder. Binding numbers,
 * counter numbers, the host's tables and a snapshot's solver memory are all derived from those declarations.
 */
import { tgpu, d, type TgpuBindGroupLayout } from 'typegpu';
import { BACKEND_COUNTERS } from './constants.ts';

export interface BufferDeclaration {
  /** The buffer is an array of these, or one if it is `uniform`. */
  readonly element: d.AnyWgslData;
  readonly uniform?: true;
  /** Buffers of a pool have the same number of elements, and grow together. Default: a pool of its own name. */
  readonly pool?: string;
  /** New elements must be zero. Otherwise they are written before they are read. */
  readonly zeroed?: true;
  /** Neighbouring records are interleaved, which suits kernels that use their own. The host cannot read it. */
  readonly interleaved?: true;
  /** A step reads what the last one left in it, so it is part of a snapshot's solver memory. */
  readonly saved?: true;
}

/** A stage's counters lie in the order declared, with the contended ones apart. */
export interface CounterDeclaration {
  /** Default 1. */
  readonly words?: number;
  /** The value that it is given at the start of each pass. */
  readonly reset?: number;
  /** Threads add to it all the time, so it is kept off the cache lines that they read. */
  readonly contended?: true;
}

type Buffers = Readonly<Record<string, BufferDeclaration>>;
type Counters = Readonly<Record<string, CounterDeclaration>>;

interface Declaration<B extends Buffers, C extends Counters> {
  readonly buffers?: B;
  readonly counters?: C;
  /** The structs that the host writes or reads. The build gives it their fields' offsets, under these names. */
  readonly records?: Readonly<Record<string, d.WgslStruct>>;
}

export interface Stage<B extends Buffers = Buffers, C extends Counters = Counters> {
  readonly declaration: Declaration<B, C>;
  /** Its buffers, as kernels use them. */
  readonly $: {
    readonly [Name in keyof B]: B[Name] extends { uniform: true }
      ? d.InferGPU<B[Name]['element']>
      : d.InferGPU<B[Name]['element']>[];
  };
  /** The first word of each of its counters, in the `counters` buffer. */
  readonly counters: { readonly [Name in keyof C]: number };
}

export interface Layout {
  /** In the order of their bindings. */
  readonly buffers: readonly (BufferDeclaration & { readonly name: string })[];
  readonly counters: ReadonlyMap<string, CounterDeclaration & { readonly first: number }>;
  readonly counterWords: number;
  readonly bindGroup: TgpuBindGroupLayout;
}

const CACHE_LINE_WORDS = 32;

/** Kernels look their numbers up when they are resolved to WGSL, which is after `layOut`. */
const layouts = new WeakMap<object, Layout>();

export function defineStage<const B extends Buffers, const C extends Counters>(
  declaration: Declaration<B, C>,
): Stage<B, C> {
  const layout = (): Layout => {
    if (!layouts.has(declaration)) throw new Error('A stage is missing from the list in kernels/layout.ts');
    return layouts.get(declaration)!;
  };
  const counters = {} as Stage<B, C>['counters'];
  for (const name in declaration.counters)
    Object.defineProperty(counters, name, { get: () => layout().counters.get(name)!.first });
  return {
    declaration,
    counters,
    get $() {
      return layout().bindGroup.$ as Stage<B, C>['$'];
    },
  };
}

function distinct<T>(entries: [string, T][]): [string, T][] {
  const repeated = entries.find(([name], at) => entries.findIndex(([other]) => other === name) < at);
  if (repeated) throw new Error(`Two stages declare ${repeated[0]}`);
  return entries;
}

/** Numbers the stages' buffers and counters, in the order given. */
export function layOut(stages: readonly Stage[]): Layout {
  const buffers = distinct(stages.flatMap(({ declaration }) => Object.entries(declaration.buffers ?? {})));
  const declared = distinct(stages.flatMap(({ declaration }) => Object.entries(declaration.counters ?? {})));
  const counters = new Map<string, CounterDeclaration & { first: number }>();
  let end = BACKEND_COUNTERS;
  for (const contended of [undefined, true]) {
    for (const [name, counter] of declared.filter(([, each]) => each.contended === contended)) {
      counters.set(name, { ...counter, first: end });
      end += counter.words ?? 1;
    }
    end = CACHE_LINE_WORDS * Math.ceil(end / CACHE_LINE_WORDS);
  }
  const entries = buffers.map(([name, { element, uniform }]) => [
    name,
    uniform ? { uniform: element } : { storage: d.arrayOf(element), access: 'mutable' },
  ]);
  const layout = {
    buffers: buffers.map(([name, buffer]) => ({ ...buffer, name })),
    counters,
    counterWords: end,
    bindGroup: tgpu.bindGroupLayout(Object.fromEntries(entries)),
  };
  for (const { declaration } of stages) layouts.set(declaration, layout);
  return layout;
}

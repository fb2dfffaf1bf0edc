import type { AtomicOperation, Concrete, Operation } from '../model/ir.ts';

export type Bytes = readonly number[];

export function unsigned(number: number): number[] {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...unsigned(number >>> 7)];
}

export function signed(number: number): number[] {
  return number >= -64 && number < 64 ? [number & 0x7f] : [(number & 0x7f) | 0x80, ...signed(number >> 7)];
}

const simd = (code: number): Bytes => [0xfd, ...unsigned(code)];

export const VALUE_TYPES = { i32: 0x7f, f32: 0x7d, v128: 0x7b } as const;
export type ValueType = keyof typeof VALUE_TYPES;

/** Instructions that the emitter names, as the WebAssembly specification encodes them. */
export const OP = {
  block: [0x02, 0x40],
  loop: [0x03, 0x40],
  if: [0x04, 0x40],
  else: [0x05],
  end: [0x0b],
  br: [0x0c],
  brIf: [0x0d],
  select: [0x1b],
  localGet: [0x20],
  localSet: [0x21],
  localTee: [0x22],
  globalGet: [0x23],
  globalSet: [0x24],
  i32Load: [0x28],
  f32Load: [0x2a],
  i32Store: [0x36],
  f32Store: [0x38],
  i32Const: [0x41],
  f32Const: [0x43],
  i32Eqz: [0x45],
  i32LtU: [0x49],
  i32Add: [0x6a],
  i32Sub: [0x6b],
  i32Xor: [0x73],
  i32Mul: [0x6c],
  i32And: [0x71],
  i64Const: [0x42],
  i64ShrU: [0x88],
  i32Wrap: [0xa7],
  memoryInit: [0xfc, 0x08],
  v128Load: simd(0x00),
  v128Store: simd(0x0b),
  v128Const: simd(0x0c),
  shuffle: simd(0x0d),
  i32x4Splat: simd(0x11),
  f32x4Splat: simd(0x13),
  i32x4Extract: simd(0x1b),
  f32x4Extract: simd(0x1f),
  i64x2Extract: simd(0x1d),
  i32x4Replace: simd(0x1c),
  i32x4LtU: simd(0x3a),
  v128And: simd(0x4e),
  v128AndNot: simd(0x4f),
  v128Or: simd(0x50),
  bitselect: simd(0x52),
  anyTrue: simd(0x53),
  load32Splat: simd(0x09),
  load32Lane: simd(0x56),
  store32Lane: simd(0x5a),
  i32x4Shl: simd(0xab),
  i32x4Add: simd(0xae),
  i32x4Mul: simd(0xb5),
  i32x4MinS: simd(0xb6),
  i32x4MinU: simd(0xb7),
  i32x4MaxS: simd(0xb8),
  i32x4MaxU: simd(0xb9),
  i32x4TruncU: simd(0xf9),
} as const satisfies Record<string, Bytes>;

export const ATOMIC_OPS: Partial<Record<AtomicOperation, Bytes>> = {
  add: [0xfe, 0x1e],
  sub: [0xfe, 0x25],
  and: [0xfe, 0x2c],
  or: [0xfe, 0x33],
  xor: [0xfe, 0x3a],
  exchange: [0xfe, 0x41],
  compareExchange: [0xfe, 0x48],
};

/** An operation on one lane and on four. With no `wide` form, it is done a lane at a time. */
export interface Encoding {
  readonly single: Bytes;
  readonly wide?: Bytes;
}

const both = (single: number, wide: number): Encoding => ({ single: [single], wide: simd(wide) });
const singleOnly = (single: number): Encoding => ({ single: [single] });

type Encodings = Partial<Record<Operation, Encoding>>;

const BITS: Encodings = {
  select: both(0x1b, 0x52),
  eq: both(0x46, 0x37),
  ne: both(0x47, 0x38),
  and: both(0x71, 0x4e),
  or: both(0x72, 0x50),
  xor: both(0x73, 0x51),
};

const INTEGER: Encodings = {
  ...BITS,
  add: both(0x6a, 0xae),
  sub: both(0x6b, 0xb1),
  mul: both(0x6c, 0xb5),
  shl: both(0x74, 0xab),
  clz: singleOnly(0x67),
  ctz: singleOnly(0x68),
  popcnt: singleOnly(0x69),
  retype: { single: [], wide: [] },
  floatOfBits: { single: [0xbe], wide: [] },
};

/** By the type of the first argument. */
export const ENCODINGS: Record<Concrete, Encodings> = {
  bool: { ...BITS, not: both(0x45, 0x4d) },
  i32: {
    ...INTEGER,
    lt: both(0x48, 0x39),
    le: both(0x4c, 0x3d),
    div: singleOnly(0x6d),
    rem: singleOnly(0x6f),
    shr: both(0x75, 0xac),
    toF32: both(0xb2, 0xfa),
  },
  u32: {
    ...INTEGER,
    lt: both(0x49, 0x3a),
    le: both(0x4d, 0x3e),
    div: singleOnly(0x6e),
    rem: singleOnly(0x70),
    shr: both(0x76, 0xad),
    toF32: both(0xb3, 0xfb),
  },
  f32: {
    select: BITS.select,
    eq: both(0x5b, 0x41),
    ne: both(0x5c, 0x42),
    lt: both(0x5d, 0x43),
    le: both(0x5f, 0x45),
    abs: both(0x8b, 0xe0),
    neg: both(0x8c, 0xe1),
    ceil: both(0x8d, 0x67),
    floor: both(0x8e, 0x68),
    trunc: both(0x8f, 0x69),
    round: both(0x90, 0x6a),
    sqrt: both(0x91, 0xe3),
    add: both(0x92, 0xe4),
    sub: both(0x93, 0xe5),
    mul: both(0x94, 0xe6),
    div: both(0x95, 0xe7),
    // The wide forms are pmin and pmax: one instruction on x86, where the NaN-propagating ones take eight.
    min: both(0x96, 0xea),
    max: both(0x97, 0xeb),
    toI32: { single: [0xfc, 0x00], wide: simd(0xf8) },
    toU32: { single: [0xfc, 0x01], wide: simd(0xf9) },
    bitsOfFloat: { single: [0xbc], wide: [] },
  },
};

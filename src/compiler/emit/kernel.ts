import type { Statement, Value } from '../model/ir.ts';
import { analyse } from './analysis.ts';
import { Assembler, PARAMETERS, type Shared } from './assembler.ts';
import { Control } from './control.ts';
import { OP, type Bytes } from './opcodes.ts';
import { Values } from './values.ts';

/** How many indices are prefetched at a time. */
const PREFETCH_BATCH = 64;

/** Lower indices are not prefetched, as the data of so few stays in the cache. */
const FIRST_PREFETCHED = 8192;

/**
 * Runs a body for every index from `begin` up to the local `end`. Four lanes always cover an aligned group of indices, with those
 * outside the range masked off, so that they line up with interleaved records.
 */
function emitRange(asm: Assembler, body: Statement[], lanes: 1 | 4, end: number): void {
  const { begin } = PARAMETERS;
  const analysis = analyse(body, lanes);
  const first = asm.get(begin).i32(-lanes).put(OP.i32And).keep('i32');
  const values = new Values(asm, analysis, first);
  const mask = lanes === 4 ? asm.local('v128') : undefined;
  const inputs = (op: Value['op']): Value[] => [...analysis.uses.keys()].filter((value) => value.op === op);

  for (const base of inputs('base'))
    asm
      .i32(0)
      .access(OP.i32Load, 4 * base.immediate)
      .set(values.localOf(base));
  for (const name of ['argument', 'scratch'] as const)
    for (const input of inputs(name)) asm.get(PARAMETERS[name]).set(values.localOf(input));

  function startGroup(): void {
    let index = first;
    if (mask !== undefined) {
      index = asm.get(first).put(OP.i32x4Splat).i32x4(0, 1, 2, 3).put(OP.i32x4Add).keep('v128');
      for (const limit of [end, begin]) asm.get(index).get(limit).put(OP.i32x4Splat).put(OP.i32x4LtU);
      asm.put(OP.v128AndNot).set(mask);
    }
    for (const invocation of inputs('invocation')) asm.get(index).set(values.localOf(invocation));
  }

  const again = {};
  asm.get(begin).get(end).put(OP.i32LtU);
  asm.enclose(OP.if, {}, () =>
    asm.enclose(OP.loop, again, () => {
      startGroup();
      new Control(asm, values, analysis, mask).body(body);
      asm.get(first).i32(lanes).put(OP.i32Add).set(first);
      asm.get(first).get(end).put(OP.i32LtU).jump(OP.brIf, again);
    }),
  );
}

/** The function that runs a kernel for every index from `begin` up to `end`. */
export function emitKernel(body: Statement[], lanes: 1 | 4, shared: Shared, prefetch?: Statement[]): Bytes {
  const asm = new Assembler(shared);
  const { begin, end } = PARAMETERS;
  if (!prefetch) {
    emitRange(asm, body, lanes, end);
    return asm.finish();
  }
  const again = {};
  asm.enclose(OP.loop, again, () => {
    const next = asm.get(begin).i32(-PREFETCH_BATCH).put(OP.i32And).i32(PREFETCH_BATCH).put(OP.i32Add).keep('i32');
    const stop = asm.get(next).get(end).get(next).get(end).put(OP.i32LtU).put(OP.select).keep('i32');
    asm.i32(FIRST_PREFETCHED).get(stop).put(OP.i32LtU);
    asm.enclose(OP.if, {}, () => emitRange(asm, prefetch, 1, stop));
    emitRange(asm, body, lanes, stop);
    asm.get(stop).set(begin).get(stop).get(end).put(OP.i32LtU).jump(OP.brIf, again);
  });
  return asm.finish();
}

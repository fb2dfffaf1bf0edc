import { analyse } from '../analysis.ts';
import type { Statement, Value } from '../ir.ts';
import { Assembler, PARAMETERS } from './assembler.ts';
import { Control } from './control.ts';
import { OP, type Bytes } from './opcodes.ts';
import { Values } from './values.ts';

/**
 * The function that runs a kernel for every index from `begin` up to `end`. Four lanes always cover an aligned group
 * of indices, with those outside the range masked off, so that they line up with interleaved records.
 */
export function emitKernel(body: Statement[], lanes: 1 | 4): Bytes {
  const asm = new Assembler();
  const analysis = analyse(body, lanes);
  const values = new Values(asm, analysis);
  const mask = lanes === 4 ? asm.local('v128') : undefined;
  const inputs = (op: Value['op']): Value[] => [...analysis.uses.keys()].filter((value) => value.op === op);

  for (const base of inputs('base'))
    asm
      .i32(0)
      .access(OP.i32Load, 4 * base.immediate)
      .set(values.localOf(base));
  for (const argument of inputs('argument')) asm.get(PARAMETERS.argument).set(values.localOf(argument));
  const first = asm.get(PARAMETERS.begin).i32(-lanes).put(OP.i32And).keep('i32');

  function startGroup(): void {
    let index = first;
    if (mask !== undefined) {
      index = asm.get(first).put(OP.i32x4Splat).i32x4(0, 1, 2, 3).put(OP.i32x4Add).keep('v128');
      for (const limit of [PARAMETERS.end, PARAMETERS.begin])
        asm.get(index).get(limit).put(OP.i32x4Splat).put(OP.i32x4LtU);
      asm.put(OP.v128AndNot).set(mask);
    }
    for (const invocation of inputs('invocation')) asm.get(index).set(values.localOf(invocation));
  }

  const again = {};
  asm.get(PARAMETERS.begin).get(PARAMETERS.end).put(OP.i32LtU);
  asm.enclose(OP.if, {}, () =>
    asm.enclose(OP.loop, again, () => {
      startGroup();
      new Control(asm, values, analysis, mask).body(body);
      asm.get(first).i32(lanes).put(OP.i32Add).set(first);
      asm.get(first).get(PARAMETERS.end).put(OP.i32LtU).jump(OP.brIf, again);
    }),
  );
  return asm.finish();
}

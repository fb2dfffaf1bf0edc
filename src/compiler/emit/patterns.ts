/** Instruction selection: patterns of the IR for which four lanes have a single instruction. */
import type { Value } from '../model/ir.ts';
import { OP, type Bytes } from './opcodes.ts';

export interface Match {
  readonly instruction: Bytes;
  readonly args: readonly Value[];
}

const isZero = ({ op, immediate }: Value): boolean => op === 'constant' && Object.is(immediate, 0);

/** A general select is two instructions on ARM, and three on x86. */
function matchSelect([whenTrue, whenFalse, condition]: readonly Value[]): Match | undefined {
  const { op, args } = condition;
  if (op === 'lt' && args[0].type !== 'f32' && args.includes(whenTrue) && args.includes(whenFalse)) {
    const [min, max] = whenTrue.type === 'u32' ? [OP.i32x4MinU, OP.i32x4MaxU] : [OP.i32x4MinS, OP.i32x4MaxS];
    return { instruction: whenTrue === args[0] ? min : max, args };
  }
  if (isZero(whenFalse)) return { instruction: OP.v128And, args: [whenTrue, condition] };
  return isZero(whenTrue) ? { instruction: OP.v128AndNot, args: [whenFalse, condition] } : undefined;
}

export function matchWide({ op, args }: Value): Match | undefined {
  if (op === 'select') return matchSelect(args);
  const negated = op === 'and' ? args.findLastIndex((arg) => arg.op === 'not') : -1;
  return negated < 0 ? undefined : { instruction: OP.v128AndNot, args: [args[1 - negated], args[negated].args[0]] };
}

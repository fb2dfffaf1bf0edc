import type { Builder } from '../builder.ts';
import type { AtomicOperation, Value } from '../ir.ts';
import { assemble, dataOf, type Data } from './data.ts';
import { read, rowOf, write, type Memory } from './places.ts';

type AtomicBuiltin = (ir: Builder, place: Memory, operand: Data) => Data | undefined;

function update(ir: Builder, place: Memory, op: AtomicOperation, ...args: Value[]): Value {
  const [reach, row] = rowOf(ir, place, 0, false);
  return ir.atomic(reach, row, op, args);
}

const native =
  (op: AtomicOperation): AtomicBuiltin =>
  (ir, place, operand) =>
    dataOf(update(ir, place, op, ...assemble(ir, place.type, operand.parts).parts));

/** WebAssembly has no atomic minimum or maximum. Looking first also spares the cache line when nothing would change. */
const extreme =
  (improves: (ir: Builder, offer: Value, held: Value) => Value): AtomicBuiltin =>
  (ir, place, operand) => {
    const [offer] = assemble(ir, place.type, operand.parts).parts;
    const seen = ir.declare(read(ir, place).parts[0]);
    ir.block((done) =>
      ir.loop(() => {
        const expected = ir.get(seen);
        ir.branch(ir.op('not', improves(ir, offer, expected)), () => ir.exit(done));
        const found = update(ir, place, 'compareExchange', expected, offer);
        ir.assign(seen, found);
        ir.branch(ir.op('eq', found, expected), () => ir.exit(done));
      }),
    );
    return dataOf(ir.get(seen));
  };

/** WGSL's atomics are relaxed, so its loads and stores need no fence: an aligned word never tears. */
export const ATOMICS: ReadonlyMap<string, AtomicBuiltin> = new Map(
  Object.entries<AtomicBuiltin>({
    atomicAdd: native('add'),
    atomicAnd: native('and'),
    atomicExchange: native('exchange'),
    atomicLoad: (ir, place) => read(ir, place),
    atomicMax: extreme((ir, offer, held) => ir.op('lt', held, offer)),
    atomicMin: extreme((ir, offer, held) => ir.op('lt', offer, held)),
    atomicOr: native('or'),
    atomicStore: (ir, place, operand) => void write(ir, place, assemble(ir, place.type, operand.parts).parts),
    atomicSub: native('sub'),
    atomicXor: native('xor'),
  }),
);

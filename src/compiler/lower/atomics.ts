import { dataOf, type Data } from '../model/data.ts';
import type { AtomicOperation, Value } from '../model/ir.ts';
import type { AtomicBuiltin } from '../model/program.ts';
import type { Builder } from './builder.ts';
import { read, rowOf, write, type Memory } from './places.ts';

type Lowering = (ir: Builder, place: Memory, operand: Data) => Data | undefined;
export type Atomics = ReadonlyMap<string, Lowering>;

function update(ir: Builder, place: Memory, op: AtomicOperation, ...args: Value[]): Value {
  const [footprint, row] = rowOf(ir, place, 0, false);
  ir.atomicallyWritten.add(place.buffer);
  return ir.atomic(footprint, row, op, args);
}

const store: Lowering = (ir, place, operand) => {
  ir.atomicallyWritten.add(place.buffer);
  return void write(ir, place, operand.parts);
};

const native =
  (op: AtomicOperation): Lowering =>
  (ir, place, operand) =>
    dataOf(update(ir, place, op, operand.parts[0]));

/** WebAssembly has no atomic minimum or maximum, so this is a compare-and-swap loop. It writes only to change the word. */
const extreme =
  (improves: (ir: Builder, candidate: Value, current: Value) => Value): Lowering =>
  (ir, place, operand) => {
    const [candidate] = operand.parts;
    const seen = ir.declare(read(ir, place).parts[0]);
    ir.block((done) =>
      ir.loop(() => {
        const expected = ir.get(seen);
        ir.branch(ir.op('not', improves(ir, candidate, expected)), () => ir.exit(done));
        const found = update(ir, place, 'compareExchange', expected, candidate);
        ir.assign(seen, found);
        ir.branch(ir.op('eq', found, expected), () => ir.exit(done));
      }),
    );
    return dataOf(ir.get(seen));
  };

/** WGSL's atomics are relaxed, so its loads and stores need no fence: an aligned word never tears. */
export const WASM_ATOMICS: Atomics = new Map(
  Object.entries<Lowering>({
    atomicAdd: native('add'),
    atomicAnd: native('and'),
    atomicExchange: native('exchange'),
    atomicLoad: (ir, place) => read(ir, place),
    atomicMax: extreme((ir, candidate, current) => ir.op('lt', current, candidate)),
    atomicMin: extreme((ir, candidate, current) => ir.op('lt', candidate, current)),
    atomicOr: native('or'),
    atomicStore: store,
    atomicSub: native('sub'),
    atomicXor: native('xor'),
  } satisfies Record<AtomicBuiltin, Lowering>),
);

export const SHADER_ATOMICS: Atomics = new Map([
  ...WASM_ATOMICS,
  ['atomicMax', native('max')],
  ['atomicMin', native('min')],
]);

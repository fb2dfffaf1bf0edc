/** Limits on a program's size. They keep the compiler's recursion within the stack, and its time short. */
import { Invalid } from './error.ts';

/** These are Dawn's, so that both back ends refuse the same programs. */
export const MAX_BRACKET_DEPTH = 128;
export const MAX_STATEMENT_DEPTH = 127;
export const MAX_EXPRESSION_DEPTH = 513;
export const MAX_TYPE_DEPTH = 255;
export const MAX_PARAMETERS = 255;
export const MAX_MEMBERS = 16_383;
export const MAX_ARRAY_ELEMENTS = 65_535;

/** These are the compiler's own. */
export const MAX_VALUE_SCALARS = 2 ** 20;
export const MAX_CONSTANT_SCALARS = 2 ** 23;
export const MAX_FORWARD_REFERENCES = 64;

/** These apply to a kernel with its calls inlined. */
export const MAX_CALL_DEPTH = 64;
export const MAX_INLINED_DEPTH = 768;
export const MAX_CONTROL_DEPTH = 256;
export const MAX_OPERATIONS = 1_000_000;

/** These are in the WebAssembly JavaScript interface's list of implementation limits. */
export const MAX_LOCALS = 50_000;
export const MAX_FUNCTION_BYTES = 7_654_321;

export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit) throw new Invalid(`too many ${what}: the limit is ${limit}`);
}

/** Counts work towards a limit. */
export class Budget {
  private spent = 0;
  private readonly limit: number;
  private readonly what: string;

  constructor(limit: number, what: string) {
    this.limit = limit;
    this.what = what;
  }

  spend(count: number): void {
    checkLimit((this.spent += count), this.limit, this.what);
  }
}

/** Counts levels of recursion. An error ends the compilation, so `leave` need not run after one. */
export class Depth extends Budget {
  enter(): void {
    this.spend(1);
  }

  leave(): void {
    this.spend(-1);
  }
}

/** Inactive lanes may load from up to this many bytes past the end of a buffer. */
export const MAX_OVERREAD = 4096;

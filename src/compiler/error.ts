/** WGSL that the compiler does not take. The message names the construct and its line. */
export class CompileError extends Error {
  override readonly name = 'CompileError';

  constructor(what: string, line: number) {
    super(`WGSL line ${line}: ${what}`);
  }
}

/** Thrown where the line is not known; the statement being lowered turns it into a `CompileError`. */
export class Unsupported extends Error {
  constructor(what: string) {
    super(`${what} is not supported`);
  }
}

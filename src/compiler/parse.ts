import type * as wgsl from 'wgsl_reflect';
import { WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';
import { CompileError } from './error.ts';

class Parser extends WgslParser {
  /** The library's own drops the inner postfix of `(a.b).c`. */
  override _singular_expression(): wgsl.Expression {
    const expression = this._primary_expression();
    let last = expression;
    while (last.postfix) last = last.postfix;
    last.postfix = this._postfix_expression();
    return expression;
  }
}

/** The library keeps 32 bits of an unsuffixed whole number. One that needs more can only be meant as a float. */
function withWideLiteralsAsFloats(source: string): string {
  return source.replaceAll(/(?<![\w.])\d{10,}(?![\w.])/g, (digits) =>
    Number(digits) >= 2 ** 32 ? `${digits}.0` : digits,
  );
}

/** The library takes these for keywords, though WGSL lets them be names. */
function withoutFalseKeywords(source: string): string {
  return source.replaceAll(/\b(block|elseif|fallthrough)\b/g, '$1_');
}

export function parse(source: string): wgsl.Statement[] {
  try {
    return new Parser().parse(withoutFalseKeywords(withWideLiteralsAsFloats(source)));
  } catch (error) {
    const [, what, line] = /^(.*?)\.* Line: (\d+)$/.exec((error as Error).message) ?? [];
    throw line ? new CompileError(what, Number(line)) : error;
  }
}

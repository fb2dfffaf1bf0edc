/*
 * The compiler's WGSL, rewritten so that it deflates to a fifth of the size. Inlined code repeats with different names,
 * which hides the repeats. Its names are numbered in order, so a declaration needs no number. Each use moves to a list of
 * its own, as the name's rank among those used last (move-to-front coding).
 */
import type { Shader } from '../backend.ts';

const [LET, VAR, USE] = ['`', '$', '#'];
/** Shorter text brings more repeats within deflate's window. */
const ABBREVIATIONS = Object.entries({ '?': 'bitcast<f32>(', "'": 'bitcast<u32>(', '\u007f': 'select(' });
/** The character for a rank of 0, which is past those that JSON escapes most. */
const FIRST_RANK = 35;

/** Alike data lie together. */
export type PackedShaders = [facts: Record<string, Omit<Shader, 'wgsl'>>, texts: string[], uses: string[]];

function packText(wgsl: string): [text: string, uses: string] {
  const recent: number[] = [];
  let uses = '';
  const text = wgsl.replaceAll(/\b(?:(let|var) v\d+=|v(\d+)\b)/g, (_, keyword: string | undefined, number: string) => {
    if (keyword) {
      recent.push(recent.length);
      return keyword === 'let' ? LET : VAR;
    }
    const at = recent.lastIndexOf(Number(number));
    uses += String.fromCharCode(FIRST_RANK + recent.length - 1 - at);
    recent.push(...recent.splice(at, 1));
    return USE;
  });
  return [ABBREVIATIONS.reduce((rest, [short, long]) => rest.replaceAll(long, short), text), uses];
}

function unpackText(text: string, uses: string): string {
  const recent: number[] = [];
  let next = 0;
  const named = text.replaceAll(/[`$#]/g, (mark) => {
    if (mark !== USE) return `${mark === LET ? 'let' : 'var'} v${recent.push(recent.length) - 1}=`;
    recent.push(...recent.splice(FIRST_RANK - 1 - uses.charCodeAt(next++), 1));
    return `v${recent.at(-1)}`;
  });
  return ABBREVIATIONS.reduce((rest, [short, long]) => rest.replaceAll(short, long), named);
}

export function pack(shaders: Readonly<Record<string, Shader>>): PackedShaders {
  const packed = Object.values(shaders).map(({ wgsl }) => packText(wgsl));
  const facts = Object.entries(shaders).map(([name, { bindings, written }]) => [name, { bindings, written }]);
  return [Object.fromEntries(facts), packed.map(([text]) => text), packed.map(([, uses]) => uses)];
}

/** Each one's text is unpacked only when it is read. */
export function unpack([facts, texts, uses]: PackedShaders): Record<string, Shader> {
  const shaders = Object.entries(facts).map(([name, rest], at) => [
    name,
    {
      ...rest,
      get wgsl() {
        return unpackText(texts[at], uses[at]);
      },
    },
  ]);
  return Object.fromEntries(shaders);
}

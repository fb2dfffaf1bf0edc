import { tgpu, d, type TgpuFn } from 'typegpu';
import { compile } from '../compiler/index.ts';
import { InputError } from '../input/error.ts';
import { Core } from '../kernels/core/state.ts';
import * as accessors from '../kernels/features/gameplay/accessors.ts';
import { Header } from '../kernels/features/gameplay/constants.ts';
import { begin } from '../kernels/features/gameplay/invocation.ts';
import * as senses from '../kernels/features/gameplay/queries.ts';
import { headerWord, isMember } from '../kernels/features/gameplay/store.ts';
import { LAYOUT } from '../kernels/layout.ts';
import type { KernelDefinition } from '../options/kernels.ts';
import { fieldsOf, unpacking } from './data.ts';

/** Give `run` or `wgsl`. */
export interface KernelOptions<Params extends d.WgslStruct> {
  /** For errors and profiles. */
  readonly name?: string;
  readonly params?: Params;
  /** A `'use gpu'` function, called with the id of each body in turn. */
  readonly run?: (body: number, params: d.InferGPU<NoInfer<Params>>) => void;
  /** The kernel's body as WGSL statements. They can use `body`, `params`, the accessors, and the names in `uses`. */
  readonly wgsl?: string;
  readonly uses?: Readonly<Record<string, object | number>>;
}

const NoParams = d.struct({ none: d.u32 });
const BUFFER_NAMES = LAYOUT.buffers.map(({ name }) => name);

const isMemberAt = tgpu.fn([d.u32, d.u32], d.bool)(isMember);
const beginAt = tgpu.fn([d.u32, d.u32])(begin);
const wordAt = tgpu.fn([d.u32, d.u32], d.u32)(headerWord);

/** Makes each entry point's name unique, as a device caches its pipelines by name. */
let kernelCount = 0;

function functionOf<Params extends d.WgslStruct>(
  { run, wgsl, uses }: KernelOptions<Params>,
  params: d.WgslStruct,
): TgpuFn {
  const shell = tgpu.fn([d.u32, params]);
  if (typeof run === 'function' && wgsl === undefined) return shell(run as never) as TgpuFn;
  if (typeof wgsl !== 'string' || run !== undefined) throw new Error('give either run, a function, or wgsl, a string');
  return shell(`(body, params) {${wgsl}\n}`).$uses({ ...accessors, ...senses, ...uses }) as TgpuFn;
}

/** The most characters of a line that an error quotes. A table can be one very long line. */
const MAX_QUOTED = 160;

function quoted(line = ''): string {
  const text = line.trim();
  return `\`${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text}\``;
}

/** Maps a line of the generated shader to a line of the user's WGSL, or else to the function that holds it. */
function locator(shader: string, name: string, own: string | undefined): (line: number) => string {
  const lines = shader.split('\n');
  const first = lines.findIndex((line) => line.startsWith(`fn ${name}(`));
  return (line) => {
    const text = own?.split('\n')[line - 1 - first];
    if (text !== undefined) return `line ${line - first} of its wgsl, ${quoted(text)}`;
    const within = lines.slice(0, line).findLast((earlier) => earlier.startsWith('fn '));
    return `in ${/^fn (\w+)/.exec(within ?? '')?.[1] ?? name}, at ${quoted(lines[line - 1])}`;
  };
}

/** Declares the buffers that a kernel only reads as such, which lets drivers cache them. Atomics must stay writable. */
function withAccessModes(shader: string, stored: readonly number[]): { wgsl: string; written: number[] } {
  const hasAtomics = (type: string): boolean =>
    type.startsWith('atomic') || new RegExp(`struct ${type} \\{[^}]*atomic`).test(shader);
  const written = [...stored];
  const wgsl = shader.replaceAll(
    /@binding\((\d+)\) var<storage, read_write> \w+: array<(\w+)/g,
    (text, binding, type) => {
      if (hasAtomics(type)) written.push(Number(binding));
      return written.includes(Number(binding)) ? text : text.replace('read_write', 'read');
    },
  );
  return { wgsl, written };
}

/** Validates and compiles a kernel immediately, so that an error is thrown where the kernel is defined. */
export function defineKernel<Params extends d.WgslStruct>(
  options: KernelOptions<Params>,
): KernelDefinition<keyof Params['propTypes'] & string> {
  const { name = 'kernel', params = NoParams, run, wgsl, uses: _, ...unknown } = options;
  for (const key of Object.keys(unknown))
    throw new InputError(`defineKernel: ${key} is not known; use name, params, run, wgsl, uses`);
  if (!/^[a-z]\w*$/i.test(name))
    throw new InputError('defineKernel: name must be letters, digits and _, from a letter');
  const fields = fieldsOf('defineKernel: params', params, Header.stride - Header.params);
  const entry = `${name}_kernel${++kernelCount}`;
  let locate: KernelDefinition['locate'] | undefined;
  try {
    const own = functionOf(options, params).$name(`${name}_run`);
    const given = unpacking(fields, (word) => `wordAt(place, ${Header.params + word}u)`);
    const whole = tgpu.fn([d.u32, d.u32])(`(slot, place) {
      if (!isMemberAt(slot, place)) { return; }
      beginAt(slot, place);
      own(Core.$.bodies[slot].id, Given(${given}));
    }`);
    const shader = tgpu.resolve([whole.$uses({ isMemberAt, beginAt, wordAt, own, Core, Given: params }).$name(entry)]);
    locate = locator(shader, `${name}_run`, wgsl);
    const { wasm, written } = compile([{ name: entry, wgsl: shader, lanes: 1 }]);
    const bindings = Array.from(shader.matchAll(/@binding\((\d+)\)/g), (match) => Number(match[1]));
    const has = (buffer: string): boolean => bindings.includes(BUFFER_NAMES.indexOf(buffer));
    return {
      name,
      fields: (params === NoParams ? [] : fields) as never,
      program: { name: entry, wasm, bindings, ...withAccessModes(shader, written[0]) },
      searches: has('entries'),
      readsContacts: has('touches'),
      locate,
    };
  } catch (cause) {
    const { message } = cause as Error;
    const [, line, rest] = /^WGSL line (\d+): ([^]*)/.exec(message) ?? [];
    const hint =
      run && /metadata/i.test(message)
        ? " Start run with 'use gpu' and build with unplugin-typegpu, or give wgsl."
        : '';
    throw new InputError(
      `defineKernel: ${name}: ${line && locate ? `${locate(Number(line))}: ${rest}` : message}${hint}`,
      { cause },
    );
  }
}

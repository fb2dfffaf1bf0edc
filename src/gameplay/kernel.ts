import { tgpu, d, type TgpuFn } from 'typegpu';
import { compile } from '../compiler/index.ts';
import { InputError } from '../input/error.ts';
import { Core } from '../kernels/core/state.ts';
import * as accessors from '../kernels/features/gameplay/accessors.ts';
import * as actions from '../kernels/features/gameplay/actions.ts';
import { Header, MAX_KERNELS, Use } from '../kernels/features/gameplay/constants.ts';
import {
  beginContact,
  dropContact,
  setFriction,
  setRestitution,
} from '../kernels/features/gameplay/contact-actions.ts';
import { begin, finish } from '../kernels/features/gameplay/invocation.ts';
import * as neighbours from '../kernels/features/gameplay/neighbours.ts';
import * as senses from '../kernels/features/gameplay/queries.ts';
import { PendingContact } from '../kernels/features/gameplay/schemas.ts';
import { headerWord } from '../kernels/features/gameplay/store.ts';
import type { KernelDefinition } from '../options/kernels.ts';
import { fieldsOf, unpacking } from './fields.ts';
import { placeStores } from './stores.ts';
import { usesOf } from './uses.ts';

/** Give `run` or `wgsl`. */
export interface KernelOptions<Params extends d.WgslStruct, Subject = number> {
  /** For errors and profiles. */
  readonly name?: string;
  readonly params?: Params;
  /** A `'use gpu'` function, called with the id of each body in turn, or with each contact. */
  readonly run?: (subject: Subject, params: d.InferGPU<NoInfer<Params>>) => void;
  /** The kernel's body as WGSL statements. They can use `body` or `contact`, `params`, the accessors, and the names in `uses`. */
  readonly wgsl?: string;
  readonly uses?: Readonly<Record<string, object | number>>;
}

const NoParams = d.struct({ none: d.u32 });

const wordAt = tgpu.fn([d.u32, d.u32], d.u32)(headerWord);

/** Makes each entry point's name unique, as a device caches its pipelines by name. */
let kernelCount = 0;

/** What a kernel runs for. `entry` is the WGSL that calls it, with its parameters. */
const SUBJECTS = {
  body: {
    where: 'defineKernel',
    type: d.u32,
    entry: (given: string): string => `if (!begin(index, argument)) { return; }
      own(Core.$.bodies[index].id, Given(${given}));
      finish();`,
    uses: { begin, finish, Core },
    refused: Use.editsContacts,
    refusal: 'dropContact, setFriction and setRestitution are only for defineContactKernel',
  },
  contact: {
    where: 'defineContactKernel',
    type: PendingContact,
    entry: (given: string): string => `let contact = beginContact(index, argument);
      if (contact.a != 0u) { own(contact, Given(${given})); }`,
    uses: { beginContact },
    refused: Use.acts | Use.setsData | Use.appends | Use.searches | Use.contacts,
    refusal: 'a contact kernel cannot act on a body, set data, append, search or walk contacts',
  },
} as const;

type SubjectName = keyof typeof SUBJECTS;
const BUILT_IN = { ...accessors, ...actions, ...neighbours, ...senses, dropContact, setFriction, setRestitution };

function functionOf(
  { run, wgsl, uses }: KernelOptions<d.WgslStruct, never>,
  subject: SubjectName,
  params: d.WgslStruct,
): TgpuFn {
  const shell = tgpu.fn([SUBJECTS[subject].type, params]);
  if (typeof run === 'function' && wgsl === undefined) return shell(run as never) as TgpuFn;
  if (typeof wgsl !== 'string' || run !== undefined) throw new Error('give either run, a function, or wgsl, a string');
  return shell(`(${subject}, params) {${wgsl}\n}`).$uses({ ...BUILT_IN, ...uses }) as TgpuFn;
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

function define(subject: SubjectName, options: KernelOptions<d.WgslStruct, never>): KernelDefinition<never> {
  const { where, entry: entryOf, uses: helpers, refused, refusal } = SUBJECTS[subject];
  const { name = 'kernel', params = NoParams, run, wgsl, uses: _, ...unknown } = options;
  for (const key of Object.keys(unknown))
    throw new InputError(`${where}: ${key} is not known; use name, params, run, wgsl, uses`);
  if (!/^[a-z]\w*$/i.test(name)) throw new InputError(`${where}: name must be letters, digits and _, from a letter`);
  const fields = fieldsOf(`${where}: params`, params, Header.uses - Header.params);
  const entry = `${name}_kernel${++kernelCount}`;
  let locate: KernelDefinition['locate'] | undefined;
  try {
    const own = functionOf(options, subject, params).$name(`${name}_run`);
    const given = unpacking(fields, (word) => `wordAt(argument % ${MAX_KERNELS}u, ${Header.params + word}u)`);
    const whole = tgpu.fn([d.u32, d.u32])(`(index, argument) { ${entryOf(given)} }`);
    const { shader, stores } = placeStores(
      tgpu.resolve([whole.$uses({ ...helpers, wordAt, own, Given: params }).$name(entry)]),
    );
    const uses = usesOf(shader, stores);
    if (uses & refused) throw new Error(refusal);
    locate = locator(shader, `${name}_run`, wgsl);
    const { wasm, written } = compile([{ name: entry, wgsl: shader, lanes: 1 }]);
    const bindings = Array.from(shader.matchAll(/@binding\((\d+)\)/g), (match) => Number(match[1]));
    return {
      name,
      fields: (params === NoParams ? [] : fields) as never,
      program: { name: entry, wasm, bindings, ...withAccessModes(shader, written[0]) },
      subject,
      uses,
      stores,
      locate,
    };
  } catch (cause) {
    const { message } = cause as Error;
    const [, line, rest] = /^WGSL line (\d+): ([^]*)/.exec(message) ?? [];
    const hint =
      run && /metadata/i.test(message)
        ? " Start run with 'use gpu' and build with unplugin-typegpu, or give wgsl."
        : '';
    throw new InputError(`${where}: ${name}: ${line && locate ? `${locate(Number(line))}: ${rest}` : message}${hint}`, {
      cause,
    });
  }
}

/** Validates and compiles a kernel immediately, so that an error is thrown where the kernel is defined. */
export function defineKernel<Params extends d.WgslStruct>(
  options: KernelOptions<Params>,
): KernelDefinition<keyof Params['propTypes'] & string> {
  return define('body', options as never);
}

/** The same for a kernel that runs for each contact before it is solved. */
export function defineContactKernel<Params extends d.WgslStruct>(
  options: KernelOptions<Params, PendingContact>,
): KernelDefinition<keyof Params['propTypes'] & string> {
  return define('contact', options as never);
}

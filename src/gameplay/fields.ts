/** Users' structs, as words. */
import { d } from 'typegpu';
import { InputError } from '../input/error.ts';
import type { Field } from '../options/kernels.ts';

const SCALARS = { f: 'f32', u: 'u32', i: 'i32' } as const;

/** A struct's fields, packed into consecutive words with no padding. */
export function fieldsOf(where: string, schema: d.WgslStruct, maxWords: number): Field[] {
  if (!d.isWgslStruct(schema)) throw new InputError(`${where} must be a d.struct`);
  let end = 0;
  const fields = Object.entries(schema.propTypes).map(([name, { type }]): Field => {
    const [, scalar, width = 1, part] = /^(?:([fui])32|vec(\d)([fui]))$/.exec(type) ?? [];
    if (!scalar && !part)
      throw new InputError(`${where}.${name} must be an f32, i32 or u32, or a vector of them, not ${type}`);
    return {
      name,
      scalar: SCALARS[(scalar ?? part) as keyof typeof SCALARS],
      width: Number(width),
      at: (end += Number(width)) - Number(width),
    };
  });
  if (end > maxWords) throw new InputError(`${where} has ${end} numbers, and may have ${maxWords}`);
  return fields;
}

const partsOf = ({ width }: Field): number[] => Array.from({ length: width }, (_, part) => part);

/** WGSL for the arguments of a struct's constructor, which reads the struct from its packed words. */
export function unpacking(fields: readonly Field[], wordAt: (word: number) => string): string {
  return fields
    .map((field) => {
      const parts = partsOf(field).map((part) => `bitcast<${field.scalar}>(${wordAt(field.at + part)})`);
      return field.width > 1 ? `vec${field.width}<${field.scalar}>(${parts.join()})` : parts[0];
    })
    .join();
}

/** WGSL that stores the struct `record` from the word `at` on. */
export function packing(fields: readonly Field[]): string {
  const valueOf = ({ name, width }: Field, part: number): string => `record.${name}${width > 1 ? `[${part}]` : ''}`;
  return fields
    .flatMap((field) =>
      partsOf(field).map((part) => `setWordAt(at + ${field.at + part}u, bitcast<u32>(${valueOf(field, part)}));`),
    )
    .join(' ');
}

export const widthOf = (fields: readonly Field[]): number => fields.reduce((sum, { width }) => sum + width, 0);

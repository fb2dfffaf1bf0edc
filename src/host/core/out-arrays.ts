import { InputError } from '../../input/error.ts';
import { describe } from '../../input/values.ts';

type ArrayType = Float32ArrayConstructor | Float64ArrayConstructor | Uint32ArrayConstructor;

/** `Other` is a second type that a field's array may have. */
export type Fields = Readonly<
  Record<string, { readonly Type: ArrayType; readonly Other?: ArrayType; readonly width: number }>
>;

/** Checks the arrays that a caller wants `count` results written to. */
export function checkOut(where: string, out: unknown, fields: Fields, count: number): void {
  if (typeof out !== 'object' || out === null)
    throw new InputError(`${where}: out must be an object, not ${describe(out)}`);
  for (const [field, array] of Object.entries(out)) {
    if (!Object.hasOwn(fields, field))
      throw new InputError(`${where}: out.${field} is not known; use ${Object.keys(fields).join(', ')}`);
    const { Type, Other = Type, width } = fields[field];
    if (array === undefined || ((array instanceof Type || array instanceof Other) && array.length >= width * count))
      continue;
    const types = Other === Type ? Type.name : `${Type.name} or ${Other.name}`;
    throw new InputError(
      `${where}: out.${field} must be a ${types} of at least ${width * count}, not ${describe(array)}`,
    );
  }
}

/** Plain data with typed arrays in it, as bytes: the length of a JSON text, the text, then the arrays that it points to. */

const TYPES = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};

type Typed = InstanceType<(typeof TYPES)[keyof typeof TYPES]>;

/** Stands for an array in the text. `at` counts bytes from the first array. */
interface Pointer {
  readonly array: keyof typeof TYPES;
  readonly at: number;
  readonly length: number;
}

/** Everything starts at a multiple of this, so that any array can be viewed in place. */
export const ALIGNMENT = 8;

const padded = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/** Leaves `margin` bytes free at the start. */
export function pack(value: unknown, margin = 0): Uint8Array<ArrayBuffer> {
  const arrays: [Typed, number][] = [];
  let end = 0;
  const json = JSON.stringify(value, (_, item: unknown) => {
    if (!ArrayBuffer.isView(item)) return item;
    const [array, at] = [item as Typed, end];
    arrays.push([array, at]);
    end += padded(array.byteLength);
    return { array: array[Symbol.toStringTag], at, length: array.length } satisfies Pointer;
  });
  const text = new TextEncoder().encode(json);
  const first = margin + ALIGNMENT + padded(text.length);
  const bytes = new Uint8Array(first + end);
  new DataView(bytes.buffer).setUint32(margin, text.length, true);
  bytes.set(text, margin + ALIGNMENT);
  for (const [{ buffer, byteOffset, byteLength }, at] of arrays)
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), first + at);
  return bytes;
}

/** Its arrays are views of `bytes`. */
export function unpack<T>(bytes: Uint8Array): T {
  const buffer = bytes.buffer as ArrayBuffer;
  const textLength = new DataView(buffer).getUint32(bytes.byteOffset, true);
  const first = bytes.byteOffset + ALIGNMENT + padded(textLength);
  const json = new TextDecoder().decode(bytes.slice(ALIGNMENT, ALIGNMENT + textLength));
  return JSON.parse(json, (_, item: Pointer | null) =>
    item?.array ? new TYPES[item.array](buffer, first + item.at, item.length) : item,
  );
}

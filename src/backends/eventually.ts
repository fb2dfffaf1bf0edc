/** A plain value from the CPU back end, and a promise from the GPU. */
export type Eventually<T> = T | Promise<T>;

/** Like `Promise.all(values).then(finish)`, but synchronous if none of the values is a promise. */
export function together<Values extends readonly unknown[], Result>(
  values: Values,
  finish: (values: { -readonly [At in keyof Values]: Awaited<Values[At]> }) => Result,
): Eventually<Result> {
  const resolved = values as Parameters<typeof finish>[0];
  return values.some((value) => value instanceof Promise) ? Promise.all(values).then(finish) : finish(resolved);
}

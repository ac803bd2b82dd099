/**
 * Gives a result the named columns, all of which are worked out when one is first read. They are own properties, so
 * that postMessage and spreading see them.
 */
export function lazyColumns<Result extends object, Columns>(
  result: Result,
  names: readonly (keyof Columns)[],
  workOut: () => Columns,
): Result & Columns {
  let known: Columns | undefined;
  for (const name of names)
    Object.defineProperty(result, name, {
      enumerable: true,
      configurable: true,
      get: () => (known ??= workOut())[name],
    });
  return result as Result & Columns;
}

/**
 * Returns a function that gives a result the named columns, all of which are worked out when one is first read. They
 * are own properties, so that postMessage and spreading see them. Results share the getters, and so a hidden class.
 */
/* @__NO_SIDE_EFFECTS__ */
export function lazyColumns<Columns>(
  names: readonly (keyof Columns)[],
): <Result extends object>(result: Result, workOut: () => Columns) => Result & Columns {
  const columns = Symbol('columns');
  const getters = names.map((name) => ({
    enumerable: true,
    configurable: true,
    get(this: { [columns]: () => Columns }) {
      return this[columns]()[name];
    },
  }));
  return <Result extends object>(result: Result, workOut: () => Columns) => {
    let known: Columns | undefined;
    Object.defineProperty(result, columns, { value: () => (known ??= workOut()) });
    names.forEach((name, i) => Object.defineProperty(result, name, getters[i]));
    return result as Result & Columns;
  };
}

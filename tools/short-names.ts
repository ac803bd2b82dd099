/** The order in which minifiers hand out names, so these letters compress best. */
export const LETTERS = [...'etnriaoscludfpmhgvybxSCwTEDOkAjMNPFILRzBVHUWGKqJYXZ'];

/** A name of one or two letters, not among `taken`, for each name. Those most often in `uses` get the shortest. */
export function shortNames(names: string[], uses: string[], taken: ReadonlySet<string>): Map<string, string> {
  const counts = new Map(names.map((name) => [name, 0]));
  for (const use of uses) if (counts.has(use)) counts.set(use, (counts.get(use) ?? 0) + 1);
  const free = ['', ...LETTERS]
    .flatMap((last) => LETTERS.map((first) => first + last))
    .filter((name) => !taken.has(name));
  return new Map([...counts].sort((a, b) => b[1] - a[1]).map(([name], i) => [name, free[i]]));
}

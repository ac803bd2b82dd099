/** What `work` writes with console.warn. */
export async function warningsOf(work: () => unknown): Promise<string[]> {
  const { warn } = console;
  const warnings: string[] = [];
  console.warn = (...parts) => warnings.push(parts.join(' '));
  try {
    await work();
  } finally {
    console.warn = warn;
  }
  return warnings;
}

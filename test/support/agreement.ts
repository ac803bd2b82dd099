// Comparing the answers of two worlds.
import { expect } from 'chai';

/** A result of any query as plain data, with every lazily computed field read. */
export function plain(result) {
  if (result === null || typeof result !== 'object') return result;
  if (Symbol.iterator in result) return Array.from(result, plain);
  const fields =
    'count' in result
      ? ['count', 'query', 'body', 'triangle', 'distance', 'point', 'normal', 'depth']
      : Object.keys(result);
  return Object.fromEntries(fields.filter((field) => field in result).map((field) => [field, plain(result[field])]));
}

function firstDifference(actual, expected, tolerance: number): string | undefined {
  if (actual === expected || (typeof expected === 'number' && Math.abs(actual - expected) <= tolerance))
    return undefined;
  if (!actual || !expected || typeof expected !== 'object') return ` is ${actual}, not ${expected}`;
  if (actual.length !== expected.length) return ` has ${actual.length} entries, not ${expected.length}`;
  for (const key of Object.keys(expected)) {
    const difference = firstDifference(actual[key], expected[key], tolerance);
    if (difference) return `.${key}${difference}`;
  }
  return undefined;
}

/** Asserts that two results have the same entries, with numbers that differ by at most `tolerance`. */
export function expectSameAnswer(actual, expected, label = 'answer', tolerance = 1e-9): void {
  const difference = firstDifference(plain(actual), plain(expected), tolerance);
  if (difference) expect.fail(label + difference);
}

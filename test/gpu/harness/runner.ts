import { Skip } from '../../support/skip.js';
import { Host, TestContext } from './context.js';
import { NO_TEST_MATCHES } from './exit-status.js';
import { takeDeclaredTests, type Test } from './index.js';

export { Host };

export interface Outcome {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  /** The test's notes, then why it failed or was skipped. */
  lines: string[];
  milliseconds: number;
}

/** Runs the tests of a bundled suite that are meant for this runtime and whose names match. */
export async function* runSuite(host: Host, suiteUrl: string, pattern: string): AsyncGenerator<Outcome> {
  await import(/* @vite-ignore */ suiteUrl);
  for (const test of takeDeclaredTests()) {
    if (test.runtimes.includes(host.runtime) && new RegExp(pattern).test(test.name)) yield await runTest(host, test);
  }
}

interface Job {
  suites: string[];
  pattern: string;
  urlOf: (suite: string) => string;
  print: (line: string) => unknown;
}

const MARKS = { passed: 'ok  ', failed: 'FAIL', skipped: 'skip' };

/** Prints the adapter, each test as it ends, and the totals. Resolves to an exit status. */
export async function reportSuites(host: Host, { suites, pattern, urlOf, print }: Job): Promise<number> {
  if (host.runtime !== 'cpu') {
    const { adapterInfo } = await host.sharedDevice();
    const name = [adapterInfo.device, adapterInfo.description].join(' ').trim();
    await print(`${host.runtime}: ${name || 'an adapter that gives no name'}`);
  }
  const totals = { passed: 0, failed: 0, skipped: 0 };
  for (const suite of suites) {
    for await (const { name, status, lines, milliseconds } of runSuite(host, urlOf(suite), pattern)) {
      totals[status]++;
      await print(`${MARKS[status]} ${suite}: ${name} (${milliseconds} ms)`);
      for (const line of lines) await print(line.replace(/^/gm, '       '));
    }
  }
  await print(`${host.runtime}: ${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped\n`);
  if (pattern && totals.passed + totals.failed + totals.skipped === 0) {
    await print(`No test matches ${pattern}`);
    return NO_TEST_MATCHES;
  }
  return totals.failed ? 1 : 0;
}

async function runTest(host: Host, { name, body, timeout, long }: Test): Promise<Outcome> {
  const context = new TestContext(host);
  const started = performance.now();
  const faults: string[] = [];
  const skips: string[] = [];
  let timer;
  try {
    if (long && host.isBrief) throw new Skip('It is long: `npm run conformance -- all` runs it.');
    const hung = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error(`No result after ${timeout} ms`)), timeout);
    });
    await Promise.race([body(context), hung]);
  } catch (error) {
    if (error instanceof Skip) skips.push(error.message);
    else faults.push(describe(error));
  }
  clearTimeout(timer);
  faults.push(...context.close());
  return {
    name,
    status: faults.length ? 'failed' : skips.length ? 'skipped' : 'passed',
    lines: [...context.notes, ...skips, ...faults],
    milliseconds: Math.round(performance.now() - started),
  };
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const text = error.stack?.includes(error.message) ? error.stack : `${error.message}\n${error.stack}`;
  return error.cause ? `${text}\nCaused by ${describe(error.cause)}` : text;
}

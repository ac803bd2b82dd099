/**
 * The conformance harness: one set of suites for every WebGPU implementation and for the CPU backend.
 *
 * To add a suite, put a file in test/gpu/suites/. Code that suites share goes in test/support/.
 *
 *   import { expect, test, testBackends } from '../harness/index.js';
 *
 *   testBackends('runs twice, as "[cpu]" and as "[gpu]"', async (world, t) => { ... });
 *   test('runs once and makes its own worlds', async (t) => {
 *     const [cpu, gpu] = [await t.world('cpu'), await t.world('gpu')];
 *     const device = await t.device(); // This test's own: wrap it or destroy it.
 *     const doomed = await t.world('gpu', { device });
 *   });
 *   test('runs in Dawn only', async (t) => { ... }, { heavy: true });
 *
 * `expect` and `assert` are Chai's. A test that reads shared data (test/support/shared-data.ts) is
 * skipped with a message when OCTOHIT_DATA is unset. See context.ts for all that `t` offers.
 *
 * To run some: npm run conformance -- RUNTIMES [SUITE] [TEST]
 * where RUNTIMES is a comma-separated list of the runtimes below, or `all`, and the other two are regular expressions.
 *
 *   npm run conformance -- dawn casts 'ignore'
 */
import { config, expect } from 'chai';
import type { World } from 'octohit';
import type { Backend, Runtime, TestContext } from './context.js';

export { assert, expect } from 'chai';
export type { Backend, Runtime, TestContext };

export interface TestOptions {
  /** Too slow to repeat in every runtime: runs in Dawn only. */
  heavy?: boolean;
  /** Heavy, and about sheer size: left out of the default run, which must fit CI's time. */
  long?: boolean;
  /** Runs only in these: `cpu` (Node, no adapter; also run as `no-wasm`), `dawn`, `compat` (Dawn's lower limits), `deno`, `chromium`, `firefox`. */
  runtimes?: Runtime[];
  /** Milliseconds after which the test counts as hung. */
  timeout?: number;
}

export interface Test {
  name: string;
  runtimes: Runtime[];
  timeout: number;
  long: boolean;
  body: (t: TestContext) => unknown;
}

// Chai would cut the values in a failure's message to 40 characters.
config.truncateThreshold = 400;

export const GPU_RUNTIMES: Runtime[] = ['dawn', 'compat', 'deno', 'chromium', 'firefox'];
const declared: Test[] = [];

export function test(name: string, body: Test['body'], options: TestOptions = {}): void {
  const { long = false, heavy = long, runtimes = heavy ? ['dawn'] : GPU_RUNTIMES, timeout = 180_000 } = options;
  declared.push({ name, runtimes, timeout, long, body });
}

/** Declares a test once for each backend. The CPU backend is the same code everywhere, so it runs in Node alone. */
export function testBackends(
  name: string,
  body: (world: World, t: TestContext) => unknown,
  options: TestOptions = {},
): void {
  const on = (backend: Backend) => async (t: TestContext) => body(await t.world(backend), t);
  test(`${name} [cpu]`, on('cpu'), { ...options, runtimes: ['cpu', 'dawn'] });
  test(`${name} [gpu]`, on('gpu'), options);
}

/** Asserts that a promise rejects, with a message that matches every pattern, and returns the error. */
export async function expectRejection(promise: Promise<unknown>, ...patterns: RegExp[]): Promise<Error> {
  const error = await promise.then(
    () => expect.fail('expected the promise to reject'),
    (reason) => reason,
  );
  expect(error).to.be.instanceOf(Error);
  for (const pattern of patterns) expect(error.message).to.match(pattern);
  return error;
}

/** For the runner: the tests declared since the last call. */
export function takeDeclaredTests(): Test[] {
  return declared.splice(0);
}

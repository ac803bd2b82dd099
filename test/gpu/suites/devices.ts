import { expect, test } from '../harness/index.js';

test('the runtime gives devices at the default limits of its mode', async (t) => {
  const { limits } = await t.device();
  expect(limits.maxStorageBufferBindingSize).to.equal(128 * 2 ** 20);
  expect(limits.maxComputeInvocationsPerWorkgroup).to.equal(t.runtime === 'compat' ? 128 : 256);
});

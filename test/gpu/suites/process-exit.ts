import { createWorld } from 'octohit';
import { addCrowd, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { expect, test } from '../harness/index.js';

/** What the child process runs. It never calls `process.exit`. */
export async function job(gpu: GPU, ending: string): Promise<void> {
  const world = await createWorld({ backend: 'gpu', gpu });
  addCrowd(world);
  const pending = world.castSegments({ ...randomInputs(new Random(161), 100), marginMask: 0 });
  if (ending === 'after its last call') await pending;
  const { backend } = world;
  world.destroy();
  console.log(backend, (await pending).count > 0);
}

for (const ending of ['after its last call', 'with a call in flight']) {
  test(
    `a Node process exits by itself once its world is destroyed ${ending}`,
    () => {
      const script = `
        import { create } from 'webgpu';
        import { job } from '${import.meta.url}';
        await job(create([]), '${ending}');`;
      const { spawnSync } = process.getBuiltinModule('node:child_process');
      const child = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
        encoding: 'utf8',
        timeout: 120_000,
      });
      expect(child, child.stderr).to.include({ status: 0, stdout: 'gpu true\n' });
    },
    { heavy: true },
  );
}

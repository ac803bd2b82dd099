import { createWorld } from 'octohit';
import { runSampleJob } from './sample-job.js';

const [backend, webgpuUrl] = process.argv.slice(2);
// Dawn's globals are left uninstalled: the package has to do without them.
const gpu = backend === 'gpu' ? (await import(webgpuUrl)).create([]) : undefined;
const world = await createWorld({ backend, gpu });
console.log(JSON.stringify(await runSampleJob(world)));
world.destroy();

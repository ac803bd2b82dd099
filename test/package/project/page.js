import { createWorld } from 'octohit';
import { runSampleJob } from './sample-job.js';

globalThis.answers = createWorld({ backend: 'gpu' }).then(runSampleJob);

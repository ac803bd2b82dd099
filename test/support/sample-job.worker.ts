import { createWorld } from 'octohit';
import { runSampleJob } from './sample-job.js';

self.onmessage = ({ data: backend }) =>
  createWorld({ backend })
    .then(runSampleJob)
    .catch(String)
    .then((reply) => self.postMessage(reply));

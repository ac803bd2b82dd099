// Prints the adapter that Dawn finds, as JSON. In a process of its own, since a driver may crash.
import { requestDevice, summarizeAdapter } from '../../../demo/bench/suite/adapter.js';
import { openDawn } from '../../bench/node-host.js';

const device = await requestDevice(await openDawn());
if (device) console.log(JSON.stringify(summarizeAdapter(device.adapterInfo)));
process.exit(device ? 0 : 1);

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { fromKit } from './contents.js';

/**
 * Runs Node, copying its output to the terminal and to `log` as it comes, so that a run cut short leaves a report.
 * Resolves to the exit status, and to what went wrong if anything did.
 */
export async function runProgram(args, { log, variables, timeout }) {
  const child = spawn(process.execPath, args, {
    // Where a test's own child process finds Dawn.
    cwd: fromKit('.'),
    env: { ...process.env, ...variables },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      process.stdout.write(text);
      appendFileSync(log, text);
    });
  }

  const kill = () => child.kill('SIGKILL');
  const timer = setTimeout(kill, 1000 * timeout);
  process.on('exit', kill);
  const [status, signal] = await once(child, 'close');
  process.off('exit', kill);
  clearTimeout(timer);

  if (child.killed) return { status, fault: `stopped after ${timeout} s` };
  if (signal) return { status, fault: `crashed with ${signal}` };
  return { status, fault: status === 0 ? undefined : `exit status ${status}` };
}

/** The device gave no answer, through no fault in the work. The CPU can give one instead. */
export class DeviceUnavailable extends Error {}

/** The driver would not compile a kernel. */
export class ShaderRefused extends Error {}

const FILTERS = ['internal', 'out-of-memory', 'validation'] as const;

/** Runs `work` at once, and resolves to the first thing that went wrong in it, if any. It never rejects. */
export function firstFault(device: GPUDevice, work: () => void): Promise<unknown> {
  let thrown: unknown;
  for (const filter of FILTERS) device.pushErrorScope(filter);
  try {
    work();
  } catch (error) {
    thrown = error;
  }
  const scopes = Promise.all(FILTERS.map(() => device.popErrorScope().catch((error: unknown) => error)));
  // Running out of memory causes validation errors too, so the last scope's error is the first cause.
  return scopes.then((errors) => errors.findLast(Boolean) ?? thrown);
}

export function reasonOf(fault: unknown): string {
  return (fault as Partial<Error>).message ?? 'no reason given';
}

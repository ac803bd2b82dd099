type LossListener = (info: GPUDeviceLostInfo) => void;

/** A device outlives its worlds, and a callback on `lost` can't be taken off again. So each device gets just one. */
const listenersOfDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Set<LossListener>>();

/** Returns the function that stops listening. */
export function listenForLoss(device: GPUDevice, listener: LossListener): () => void {
  const listeners = listenersOfDevice.get(device) ?? watch(device);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function watch(device: GPUDevice): Set<LossListener> {
  const listeners = new Set<LossListener>();
  listenersOfDevice.set(device, listeners);
  void device.lost.then((info) => {
    listenersOfDevice.delete(device);
    // Each by itself, so that one that throws can't keep the others from hearing.
    for (const listener of listeners) void Promise.resolve(info).then(listener);
  });
  return listeners;
}

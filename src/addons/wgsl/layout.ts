const FRAGMENT_STAGE = 2;
const COMPUTE_STAGE = 4;
const STORAGE_BUFFERS = 3;

/** The bindings of shaders/scene/bindings.wesl, for every stage in which users can have them. */
export function createLayout(device: GPUDevice): GPUBindGroupLayout {
  // In compatibility mode the fragment stage has a limit of its own, and a layout that passes it is invalid for compute too.
  const { maxStorageBuffersInFragmentStage = STORAGE_BUFFERS } = device.limits as {
    maxStorageBuffersInFragmentStage?: number;
  };
  const visibility = COMPUTE_STAGE | (maxStorageBuffersInFragmentStage < STORAGE_BUFFERS ? 0 : FRAGMENT_STAGE);
  const types: GPUBufferBindingType[] = [
    'uniform',
    ...Array<'read-only-storage'>(STORAGE_BUFFERS).fill('read-only-storage'),
  ];
  return device.createBindGroupLayout({
    label: 'octohit scene shader',
    entries: types.map((type, binding) => ({ binding, visibility, buffer: { type } })),
  });
}

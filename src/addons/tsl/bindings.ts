import { storage, uniform } from 'three/tsl';
import { StorageBufferAttribute, type Node, type UniformNode, type WebGPURenderer } from 'three/webgpu';
import { SCENE } from '../../backends/gpu/layout.js';
import type { Shown } from '../wgsl/scene-copy.js';
import { lendBuffer } from './renderer.js';

/** One row, which only tells three.js the type. */
const createAttribute = (): StorageBufferAttribute => new StorageBufferAttribute(new Uint32Array(4), 4);

/** The bindings of shaders/scene/bindings.wesl as nodes, because three.js makes every bind group itself. */
export class Bindings {
  private readonly fields = Object.values(SCENE.fields).map((type) => ({
    isFloat: type === 'f32',
    node: type === 'f32' ? uniform(0, 'float') : uniform(0, 'uint'),
  }));
  private readonly stores = [0, 1, 2].map(() => storage(createAttribute(), 'uvec4').toReadOnly());
  private lent: readonly GPUBuffer[] = [];

  /** `checkAlive` is called before each dispatch or draw that uses them. */
  constructor(
    private readonly renderer: WebGPURenderer,
    checkAlive: () => void,
  ) {
    (this.fields[0].node as UniformNode<'uint', number>).onObjectUpdate((frame) => {
      checkAlive();
      // Another would upload the attributes' one row, and search that.
      if (frame.renderer !== renderer) throw new Error('these scene nodes were created for another renderer');
      return undefined;
    });
  }

  /** The fields of the `Scene` record. */
  get uniforms(): Node[] {
    return this.fields.map(({ node }) => node);
  }

  /** In the order of their bindings. */
  get buffers(): Node[] {
    return this.stores;
  }

  show({ buffers, uniforms }: Shown): void {
    this.fields.forEach(({ isFloat, node }, word) => {
      node.value = isFloat ? uniforms.getFloat32(4 * word, true) : uniforms.getUint32(4 * word, true);
    });
    this.stores.forEach((store, i) => {
      if (buffers[i] === this.lent[i]) return;
      // This destroys the old buffer, as the mirror has already. A new attribute makes three.js bind afresh.
      store.value.dispose();
      store.value = createAttribute();
      lendBuffer(this.renderer, store.value, buffers[i]);
    });
    this.lent = buffers;
  }
}

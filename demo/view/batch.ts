import { attribute } from 'three/tsl';
import { InstancedBufferGeometry, InstancedInterleavedBuffer, InterleavedBufferAttribute, Mesh } from 'three/webgpu';
import type { BufferGeometry, Material, Node } from 'three/webgpu';

/** Every instance is four groups of four numbers. Each material says what they mean. */
export const instance = [0, 1, 2, 3].map((group): Node<'vec4'> => attribute(`group${group}`, 'vec4'));

/** Copies of one shape, listed afresh each frame and drawn in one call. */
export class Batch extends Mesh<InstancedBufferGeometry, Material> {
  private buffer: InstancedInterleavedBuffer;
  private filled = 0;

  constructor(
    private readonly shape: BufferGeometry,
    material: Material,
    private readonly groups: 3 | 4,
  ) {
    super(new InstancedBufferGeometry(), material);
    this.frustumCulled = false;
    this.buffer = this.allocate(64);
  }

  /** Writes the next group of the current instance. */
  put(x: number, y: number, z: number, w: number): this {
    if (this.filled === this.buffer.array.length) {
      const { array, count } = this.buffer;
      this.buffer = this.allocate(4 * count);
      this.buffer.set(array, 0);
    }
    const { array } = this.buffer;
    const at = this.filled;
    array[at] = x;
    array[at + 1] = y;
    array[at + 2] = z;
    array[at + 3] = w;
    this.filled = at + 4;
    return this;
  }

  putVector({ x, y, z }: { x: number; y: number; z: number }, w: number): this {
    return this.put(x, y, z, w);
  }

  /** Hands this frame's instances to the renderer, and starts the next frame's list. */
  flush(): void {
    this.geometry.instanceCount = this.filled / this.buffer.stride;
    this.visible = this.filled > 0;
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, this.filled);
    this.buffer.needsUpdate = true;
    this.filled = 0;
  }

  private allocate(capacity: number): InstancedInterleavedBuffer {
    const stride = 4 * this.groups;
    const buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * stride), stride);
    this.geometry.dispose();
    this.geometry = new InstancedBufferGeometry().setIndex(this.shape.index?.clone() ?? null);
    // Disposing of a geometry frees its attributes, so each gets its own.
    for (const [name, source] of Object.entries(this.shape.attributes))
      this.geometry.setAttribute(name, source.clone());
    for (let group = 0; group < this.groups; group++) {
      this.geometry.setAttribute(`group${group}`, new InterleavedBufferAttribute(buffer, 4, 4 * group));
    }
    return buffer;
  }
}

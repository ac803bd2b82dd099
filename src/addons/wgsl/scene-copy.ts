import type { Bus } from '../../backends/gpu/buffers.js';
import { firstFault } from '../../backends/gpu/faults.js';
import { SceneMirror } from '../../backends/gpu/scene-mirror.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Scene, SceneVersion } from '../../scene/scene.js';

/** A version of the scene on the GPU: as a bind group, and in parts for a renderer that makes its own. */
export interface Shown {
  readonly version: number;
  readonly group: GPUBindGroup;
  /** The storage buffers, in the order of their bindings. */
  readonly buffers: readonly GPUBuffer[];
  /** A `SCENE` record, which the next `show` overwrites. */
  readonly uniforms: DataView;
}

/**
 * A mirror that only `show` changes. The world's own would not do: at any await before the user submits, a repeated
 * call may take it back to an older version, or a removal may have its buffers replaced.
 */
export class SceneCopy {
  private mirror: SceneMirror | undefined;
  private shown: Shown | undefined;
  private meshes: MeshData[] = [];

  /** `onFault` hears of an upload that the device has refused, after `show` has returned. */
  constructor(
    private readonly bus: Bus,
    private readonly layout: GPUBindGroupLayout,
    private readonly onFault: (cause: unknown) => void,
  ) {}

  show(scene: Scene): Shown {
    const version = scene.pin();
    try {
      if (this.shown?.version !== version.number) this.shown = this.uploadWatched(scene, version);
      return this.shown;
    } finally {
      scene.unpin(version);
    }
  }

  /** The device refuses work that uses an earlier bind group from then on. The next `show` starts afresh. */
  release(): void {
    this.mirror?.destroy();
    this.mirror = this.shown = undefined;
    this.meshes = [];
  }

  private uploadWatched(scene: Scene, version: SceneVersion): Shown {
    let shown: Shown | undefined;
    let thrown: unknown;
    const fault = firstFault(this.bus.device, () => {
      try {
        shown = this.upload(scene, version);
      } catch (error) {
        thrown = error;
      }
    });
    if (!shown) {
      this.release();
      throw thrown;
    }
    const { mirror } = this;
    void fault.then((cause) => {
      if (!cause || mirror !== this.mirror) return;
      this.release();
      this.onFault(cause);
    });
    return shown;
  }

  private upload(scene: Scene, version: SceneVersion): Shown {
    const mirror = (this.mirror ??= new SceneMirror(this.bus, this.layout));
    const isUsed = (mesh: MeshData | undefined): mesh is MeshData => !!mesh && scene.meshes.usesOf(mesh) > 0;
    mirror.free(this.meshes.filter((mesh) => !isUsed(mesh)));
    this.meshes = scene.meshes.bySlot.filter(isUsed);
    const group = mirror.show(version, false);
    const buffers = mirror.buffers.map(({ buffer }) => buffer);
    return { version: version.number, group, buffers, uniforms: mirror.packed };
  }
}

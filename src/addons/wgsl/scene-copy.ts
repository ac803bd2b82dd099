import type { Bus } from '../../backends/gpu/buffers.js';
import { firstFault } from '../../backends/gpu/faults.js';
import { SceneMirror } from '../../backends/gpu/scene-mirror.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Scene, SceneVersion } from '../../scene/scene.js';

/**
 * A mirror that only `show` changes. The world's own would not do: at any await before the user submits, a repeated
 * call may take it back to an older version, or a removal may have its buffers replaced.
 */
export class SceneCopy {
  private mirror: SceneMirror | undefined;
  private shown: { version: number; group: GPUBindGroup } | undefined;
  private meshes: MeshData[] = [];

  /** `onFault` hears of an upload that the device has refused, after `show` has returned. */
  constructor(
    private readonly bus: Bus,
    private readonly layout: GPUBindGroupLayout,
    private readonly onFault: (cause: unknown) => void,
  ) {}

  show(scene: Scene): GPUBindGroup {
    const version = scene.pin();
    try {
      if (this.shown?.version !== version.number)
        this.shown = { version: version.number, group: this.uploadWatched(scene, version) };
      return this.shown.group;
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

  private uploadWatched(scene: Scene, version: SceneVersion): GPUBindGroup {
    let group: GPUBindGroup | undefined;
    let thrown: unknown;
    const fault = firstFault(this.bus.device, () => {
      try {
        group = this.upload(scene, version);
      } catch (error) {
        thrown = error;
      }
    });
    if (!group) {
      this.release();
      throw thrown;
    }
    const { mirror } = this;
    void fault.then((cause) => {
      if (!cause || mirror !== this.mirror) return;
      this.release();
      this.onFault(cause);
    });
    return group;
  }

  private upload(scene: Scene, version: SceneVersion): GPUBindGroup {
    const mirror = (this.mirror ??= new SceneMirror(this.bus, this.layout));
    const isUsed = (mesh: MeshData | undefined): mesh is MeshData => !!mesh && scene.meshes.usesOf(mesh) > 0;
    mirror.free(this.meshes.filter((mesh) => !isUsed(mesh)));
    this.meshes = scene.meshes.bySlot.filter(isUsed);
    return mirror.show(version, false);
  }
}

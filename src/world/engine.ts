import type { Backend } from '../backends/backend.js';
import { GpuBackend } from '../backends/gpu/gpu-backend.js';
import type { GpuSite } from '../backends/gpu/open-device.js';
import { JsBackend } from '../backends/js/js-backend.js';
import type { Meter } from '../backends/meter.js';
import { Warnings } from '../base/warnings.js';
import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { freeCopy } from '../search/wasm/wasm-filter.js';
import { BodyRegistry } from './body-registry.js';
import type { WorldOptions } from './types.js';

/** What a world holds until it is destroyed: its bodies and its backend. It decides when the CPU takes over. */
export class Engine {
  readonly bodies = new BodyRegistry((mesh, replaced) => this.admit(mesh, replaced));
  readonly warnings = new Warnings();
  readonly cpu = new JsBackend(this.bodies.scene);
  backend: Backend = this.cpu;
  private readonly insistsOnGpu: boolean;

  constructor(
    site: GpuSite | undefined,
    readonly meter: Meter,
    { backend, onDeviceLost }: WorldOptions,
  ) {
    this.insistsOnGpu = backend === 'gpu';
    const { releaseListeners, totals } = this.bodies.scene.meshes;
    // A pending call may hold a mesh until its successor has gone too.
    releaseListeners.add((mesh) =>
      freeCopy(mesh, mesh instanceof DeformedMesh && mesh.hasSuccessor && totals.deformed > 0),
    );
    if (!site) return;
    this.backend = new GpuBackend(this.bodies.scene, site, meter, {
      onLost: (info) => {
        this.moveToCpu();
        onDeviceLost?.(info);
      },
      onRefusal: (refusal) => {
        if (this.insistsOnGpu) throw refusal;
        if (this.backend !== this.cpu) this.warnings.warn(`the world goes on with the CPU, because ${refusal.message}`);
        this.moveToCpu();
      },
    });
  }

  close(): void {
    this.backend.close();
    for (const mesh of this.bodies.scene.meshes.bySlot) if (mesh) freeCopy(mesh);
  }

  private admit(mesh: MeshData, replaced: MeshData | undefined): void {
    const misfit = this.backend.findMisfit(mesh, replaced);
    if (!misfit) return;
    if (this.insistsOnGpu) throw new RangeError(`mesh does not fit the GPU: ${misfit}`);
    this.moveToCpu();
  }

  private moveToCpu(): void {
    this.backend.close();
    this.backend = this.cpu;
  }
}

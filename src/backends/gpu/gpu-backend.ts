import { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Filters, Kernel, Resident } from '../../queries/filters.js';
import type { Query } from '../../queries/query.js';
import type { Scene, SceneVersion } from '../../scene/scene.js';
import { freeCopy } from '../../search/wasm/wasm-filter.js';
import type { Backend } from '../backend.js';
import type { Meter } from '../meter.js';
import type { Binding } from './bind-groups.js';
import { itemsPerPart, largestBinding, roomOn } from './buffers.js';
import { findMisfit } from './capacity.js';
import { DeviceLink } from './device-link.js';
import { listenForLoss } from './device-loss.js';
import { DeviceUnavailable, ShaderRefused } from './faults.js';
import { Forecast } from './forecast.js';
import { runBetweenBuffers, runItems } from './item-schedule.js';
import { isSoftware, type GpuSite } from './open-device.js';
import { runPairs } from './pair-schedule.js';
import { APPLY_PATCH, PLAN, REFIT_MESHES } from './pipelines.js';
import type { Runner } from './runner.js';
import { recycle } from './spare-words.js';

export interface GpuEvents {
  /** Not after `close`. */
  onLost(info: GPUDeviceLostInfo): void;
  /** If it returns, the CPU does the call's work. If it throws, the call rejects. */
  onRefusal(refusal: ShaderRefused): void;
}

/** Filters on a device, and settles on the CPU. Each call pins the scene's version until it is answered. */
export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly adapterInfo: GPUAdapterInfo | undefined;
  readonly runsOnCallersDevice: boolean;
  private readonly link: DeviceLink;
  private readonly forecast = new Forecast();
  private readonly largestBinding: number;
  private readonly isSoftware: boolean;
  private readonly stopListening: () => void;
  /** Meshes that the scene has let go of, and that the mirror has yet to hear of. */
  private released: MeshData[] = [];
  private pending = 0;
  private isClosed = false;

  constructor(
    private readonly scene: Scene,
    readonly site: GpuSite,
    private readonly meter: Meter,
    private readonly events: GpuEvents,
  ) {
    const { device } = site;
    this.adapterInfo = site.info;
    this.runsOnCallersDevice = !site.gpu;
    this.link = new DeviceLink({ device, meter });
    this.largestBinding = largestBinding(device);
    this.isSoftware = site.info !== undefined && isSoftware(site.info);
    this.stopListening = listenForLoss(device, (info) => {
      this.link.markLost();
      if (!this.isClosed) events.onLost(info);
    });
    scene.meshes.releaseListeners.add(this.onRelease);
  }

  run<Batch, Result>(query: Query<never, Batch, Result>, batch: Batch): Promise<Result> {
    return this.whileOpen(async () => {
      const version = this.scene.pin();
      try {
        const findings = await query.filter(batch, version, this.filtersFor(version));
        const { result, rechecked } = this.meter.time(() =>
          this.scene.upkeep.after(() => query.solve(batch, version, findings)),
        );
        recycle(findings);
        this.meter.totals.rechecked += rechecked;
        return result;
      } finally {
        // The world freed its meshes' copies as it was destroyed, and the solver may have made them again.
        if (this.isClosed) for (const mesh of version.bodies.meshes) if (mesh) freeCopy(mesh);
        this.scene.unpin(version);
      }
    });
  }

  async prepare(kernels: readonly Kernel[]): Promise<void> {
    if (kernels.length === 0) return;
    await this.whileOpen(() => this.unlessUnable(this.link.compile([...kernels, PLAN, APPLY_PATCH, REFIT_MESHES])));
  }

  share(resident: Resident): Binding[] | undefined {
    if (!this.runsOnCallersDevice) return undefined;
    let parts: Binding[] | undefined;
    // A failure frees the workspace, so the next call uploads everything afresh.
    this.link.send((workspace) => (parts = workspace.copyOf(resident).update())).catch(() => undefined);
    return parts;
  }

  evict(resident: Resident): void {
    this.link.workspace?.evict(resident);
  }

  findMisfit(mesh: MeshData, replaced: MeshData | undefined): string | undefined {
    return findMisfit(this.site.device, this.largestBinding, this.scene, mesh, replaced);
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.scene.meshes.releaseListeners.delete(this.onRelease);
    if (this.pending === 0) this.free();
  }

  private readonly onRelease = (mesh: MeshData): void => {
    // Once for any number of removals in a row.
    if (this.released.push(mesh) === 1) queueMicrotask(() => this.trim());
  };

  private filtersFor(scene: SceneVersion): Filters {
    const { link, forecast } = this;
    // The version has just been pinned, so these are its meshes.
    const { deformed, prismWords } = this.scene.meshes.totals;
    const updates = deformed > 0 ? [APPLY_PATCH, REFIT_MESHES] : [APPLY_PATCH];
    const runner: Runner = {
      scene,
      link,
      forecast,
      room: roomOn(this.site.device),
      itemsPerPart: itemsPerPart(this.site.device),
      paysForIdleThreads: this.isSoftware,
      read: (kernels, encode) => this.unlessUnable(this.read([...kernels, ...updates], encode)),
    };
    this.freeReleased();
    return {
      hasPrisms: prismWords > 0,
      eachItem: (job) => runItems(runner, job),
      eachPair: (job) => runPairs(runner, job),
      betweenBuffers: (job) => runBetweenBuffers(runner, job),
    };
  }

  private async read(kernels: readonly Kernel[], encode: Parameters<Runner['read']>[1]): Promise<Uint32Array> {
    if (!this.link.pipelines.areReady(kernels)) await this.link.compile(kernels);
    for (;;) {
      const words = await this.link.read(encode);
      if (words) return words;
    }
  }

  /** Resolves to undefined where the CPU is to take over the work. */
  private async unlessUnable<Value>(work: Promise<Value>): Promise<Value | undefined> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof ShaderRefused) this.events.onRefusal(error);
      else if (!(error instanceof DeviceUnavailable)) throw error;
      return undefined;
    }
  }

  private async whileOpen<Value>(work: () => Promise<Value>): Promise<Value> {
    this.pending++;
    try {
      return await work();
    } finally {
      if (--this.pending === 0 && this.isClosed) this.free();
    }
  }

  private freeReleased(): void {
    if (this.released.length === 0) return;
    // One that has come back keeps its copy.
    this.link.workspace?.mirror.free(this.released.filter((mesh) => !this.scene.meshes.holds(mesh)));
    this.released = [];
  }

  private trim(): void {
    const leavesRoom = this.released.some((mesh) => !(mesh instanceof DeformedMesh && mesh.hasSuccessor));
    this.freeReleased();
    if (leavesRoom) this.link.workspace?.mirror.trim();
  }

  private free(): void {
    this.stopListening();
    this.link.release();
    if (this.site.gpu) this.site.device.destroy();
  }
}

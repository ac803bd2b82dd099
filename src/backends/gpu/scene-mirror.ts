import { packWords } from '../../base/record.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Placed } from '../../queries/filters.js';
import type { SceneVersion } from '../../scene/scene.js';
import { BindGroups, whole } from './bind-groups.js';
import { BodyMirror } from './body-mirror.js';
import { COPY_DST, largestBinding, SizedBuffer, UNIFORM, upload, type Bus } from './buffers.js';
import { DeviceUnavailable } from './faults.js';
import { ROW_BYTES, SCENE } from './layout.js';
import { MeshStore } from './mesh-store.js';
import { Pipelines } from './pipelines.js';
import { Refitter } from './refitter.js';
import { TreeMirror } from './tree-mirror.js';
import { Uploader } from './uploader.js';

const HEADROOM = 1.5;

/**
 * The GPU's copy of a scene, in three storage buffers. It can be brought to any pinned version, older or newer, by
 * uploading only what differs.
 */
export class SceneMirror {
  private readonly nodes: SizedBuffer;
  private readonly triangles: SizedBuffer;
  private readonly bodyBuffer: SizedBuffer;
  private readonly uniforms: GPUBuffer;
  private readonly uploader: Uploader;
  private readonly refitter: Refitter;
  private readonly groups: BindGroups;
  private readonly bodies: BodyMirror;
  private meshes = new MeshStore();
  private tree = new TreeMirror(this.meshes.nodeSpace);
  /** What the uniform buffer holds. */
  readonly packed = new DataView(new ArrayBuffer(4 * SCENE.size));
  /** The version that it holds, or 0. */
  private version = 0;

  constructor(
    private readonly bus: Bus,
    layout = Pipelines.of(bus.device).sceneLayout,
  ) {
    const { device } = bus;
    this.nodes = new SizedBuffer(bus, 'nodes', HEADROOM);
    this.triangles = new SizedBuffer(bus, 'triangles', HEADROOM);
    this.bodyBuffer = new SizedBuffer(bus, 'bodies', HEADROOM);
    this.uniforms = device.createBuffer({ label: 'octohit scene', size: 4 * SCENE.size, usage: UNIFORM | COPY_DST });
    this.uploader = new Uploader(bus, this.buffers);
    this.refitter = new Refitter(bus, [this.nodes, this.triangles]);
    this.groups = new BindGroups(device, layout, 1);
    this.bodies = new BodyMirror(this.bodyBuffer);
  }

  /** Levels of the deepest octree. */
  get depth(): number {
    return this.meshes.depth;
  }

  /** What the first word of `nodes` must hold. */
  get patchCount(): number {
    return this.uploader.patches;
  }

  /** Brings the copy to a version, and returns the scene's bind group. */
  show(scene: SceneVersion, needsFacings: boolean, placed?: Placed): GPUBindGroup {
    const { uploader } = this;
    uploader.patch.fit(0);
    const hasRoom = this.bodies.expect(scene.bodies, placed);
    if (scene.number !== this.version || !hasRoom) this.update(scene);
    if (placed) this.bodies.sendPlaced(scene.bodies.count, placed, this.meshes, uploader);
    this.meshes.send(uploader, this.refitter, needsFacings);
    uploader.flush();
    return this.groups.of([this.uniforms, ...this.buffers.map(({ buffer }) => buffer)].map(whole));
  }

  /** For meshes that no version shows. */
  free(meshes: Iterable<MeshData>): void {
    for (const mesh of meshes) this.meshes.free(mesh);
  }

  /** Gives back the meshes' buffers if they are mostly unused. What is left goes up again with the next version. */
  trim(): void {
    if (this.isRoomy()) this.forgetMeshes();
  }

  destroy(): void {
    for (const buffer of [this.uniforms, this.uploader.patch, this.refitter, ...this.buffers]) buffer.destroy();
  }

  /** In the order of their bindings. */
  get buffers(): SizedBuffer[] {
    return [this.nodes, this.triangles, this.bodyBuffer];
  }

  private update(scene: SceneVersion): void {
    const { uploader, bodies } = this;
    if (!this.makeRoom(scene) || this.isRoomy()) {
      // Gaps and the meshes of other versions take room that this one needs.
      this.forgetMeshes();
      if (!this.makeRoom(scene)) throw new DeviceUnavailable('the scene does not fit the GPU');
    }
    const { tree, meshes } = this;
    this.nodes.grow(ROW_BYTES * meshes.nodeSpace.end);
    this.triangles.grow(ROW_BYTES * meshes.triangleSpace.end);
    bodies.sendRest(scene.bodies, scene.movingCount > 0, uploader);
    tree.send(scene.tree, uploader);

    const worldReach = scene.tree.box.reduce((reach, side) => Math.max(reach, Math.abs(side)), 0);
    const places = {
      treeAt: tree.treeAt,
      linksAt: tree.linksAt,
      traitsAt: bodies.traitsAt,
      motionsAt: bodies.motionsAt,
    };
    packWords(SCENE.fields, { ...places, worldReach, marginCount: scene.marginCount }, this.packed);
    upload(this.bus, this.uniforms, 0, this.packed);
    this.version = scene.number;
  }

  /** Returns whether everything has a place within the device's limit. */
  private makeRoom(scene: SceneVersion): boolean {
    const { nodeSpace, triangleSpace } = this.meshes;
    this.tree.makeRoom(scene.tree);
    this.bodies.sendPoses(scene.bodies, this.meshes, this.uploader);
    return ROW_BYTES * Math.max(nodeSpace.end, triangleSpace.end) <= largestBinding(this.bus.device);
  }

  private isRoomy(): boolean {
    const { nodeSpace, triangleSpace } = this.meshes;
    const spare = (buffer: SizedBuffer, rows: number): number => (buffer.isRoomy(ROW_BYTES * rows) ? buffer.size : 0);
    // Both go up again, which must be worth it.
    const regained = spare(this.nodes, nodeSpace.used) + spare(this.triangles, triangleSpace.used);
    return regained > ROW_BYTES * (nodeSpace.used + triangleSpace.used);
  }

  private forgetMeshes(): void {
    this.uploader.discard();
    this.nodes.destroy();
    this.triangles.destroy();
    this.meshes = new MeshStore();
    this.tree = new TreeMirror(this.meshes.nodeSpace);
    this.bodies.forget();
    this.version = this.uploader.patches = 0;
  }
}

import { MAX_DEPTH } from '../../tree/node-layout.js';
import { BindGroups, whole } from './bind-groups.js';
import { COPY_DST, SizedBuffer, UNIFORM, upload, type Bus } from './buffers.js';
import { REFIT, SCENE, WORKGROUP_SIZE } from './layout.js';
import { Pipelines, REFIT_MESHES } from './pipelines.js';

/** A binding starts at a multiple of this many bytes, on any device. */
const ALIGNMENT = 256;
const MOST_GROUPS = 65535;

/** Sends deformed meshes' vertices, and has a kernel write their triangles and nodes. */
export class Refitter {
  private readonly records: SizedBuffer;
  private readonly vertices: SizedBuffer;
  private readonly groups: BindGroups;
  private levels: GPUBuffer | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly targets: readonly [nodes: SizedBuffer, triangles: SizedBuffer],
  ) {
    this.records = new SizedBuffer(bus, 'refits', 2);
    this.vertices = new SizedBuffer(bus, 'vertices', 1.25);
    const layout = Pipelines.of(bus.device).patchLayouts.get(REFIT_MESHES) as GPUBindGroupLayout;
    this.groups = new BindGroups(bus.device, layout, MAX_DEPTH);
  }

  /** `records` has a REFIT for each of `vertices`, whose first vertices are set here. It makes `depth` dispatches. */
  run(records: Uint32Array<ArrayBuffer>, vertices: Float32Array<ArrayBuffer>[], depth: number): void {
    const { device, meter } = this.bus;
    const count = vertices.length;
    this.records.fit(records.byteLength);
    this.vertices.fit(vertices.reduce((bytes, { byteLength }) => bytes + byteLength, 0));
    if (count === 0) return;
    let [floats, nodeCount] = [0, 0];
    vertices.forEach((values, i) => {
      this.vertices.write(4 * floats, values);
      records[REFIT.size * i + REFIT.firstVertex] = floats;
      floats += values.length;
      nodeCount += records[REFIT.size * i + REFIT.nodeCount];
    });
    this.records.write(0, records);

    const bindings = [...this.targets, this.records, this.vertices].map(({ buffer }) => whole(buffer));
    bindings[2].size = records.byteLength;
    const buffer = (this.levels ??= this.createLevels());
    const layers = Math.ceil(count / MOST_GROUPS);
    const encoder = device.createCommandEncoder({ label: 'octohit' });
    const pass = encoder.beginComputePass({ label: REFIT_MESHES.entryPoint });
    pass.setPipeline(Pipelines.of(device).get(REFIT_MESHES));
    for (let level = depth - 1; level >= 0; level--) {
      pass.setBindGroup(0, this.groups.of([{ buffer, offset: ALIGNMENT * level, size: ALIGNMENT }, ...bindings]));
      pass.dispatchWorkgroups(Math.ceil(nodeCount / count / WORKGROUP_SIZE), Math.ceil(count / layers), layers);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
    meter.totals.dispatches += depth;
  }

  destroy(): void {
    for (const buffer of [this.records, this.vertices, this.levels]) buffer?.destroy();
  }

  private createLevels(): GPUBuffer {
    const words = new Uint32Array((MAX_DEPTH * ALIGNMENT) / 4);
    for (let level = 0; level < MAX_DEPTH; level++) words[(level * ALIGNMENT) / 4 + SCENE.refitLevel] = level;
    const usage = UNIFORM | COPY_DST;
    const buffer = this.bus.device.createBuffer({ label: 'octohit levels', size: words.byteLength, usage });
    upload(this.bus, buffer, 0, words);
    return buffer;
  }
}

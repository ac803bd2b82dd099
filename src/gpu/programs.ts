// Joins the shader files into programs, and makes their pipelines on first use.

import advance from '../../shaders/advance.wgsl?raw';
import arithmetic from '../../shaders/arithmetic.wgsl?raw';
import candidates from '../../shaders/candidates.wgsl?raw';
import castBuffers from '../../shaders/cast-buffers.wgsl?raw';
import castSegments from '../../shaders/cast-segments.wgsl?raw';
import castStructs from '../../shaders/cast-structs.wgsl?raw';
import cast from '../../shaders/cast.wgsl?raw';
import findClosestPoints from '../../shaders/find-closest-points.wgsl?raw';
import findContainers from '../../shaders/find-containers.wgsl?raw';
import gapProbe from '../../shaders/gap-probe.wgsl?raw';
import motion from '../../shaders/motion.wgsl?raw';
import pairsAtRest from '../../shaders/pairs-at-rest.wgsl?raw';
import pairsInMotion from '../../shaders/pairs-in-motion.wgsl?raw';
import pairs from '../../shaders/pairs.wgsl?raw';
import pointQuery from '../../shaders/point-query.wgsl?raw';
import records from '../../shaders/records.wgsl?raw';
import scene from '../../shaders/scene.wgsl?raw';
import segmentTriangle from '../../shaders/segment-triangle.wgsl?raw';
import separation from '../../shaders/separation.wgsl?raw';
import sweepProbe from '../../shaders/sweep-probe.wgsl?raw';
import treeWalk from '../../shaders/tree-walk.wgsl?raw';
import verdict from '../../shaders/verdict.wgsl?raw';
import work from '../../shaders/work.wgsl?raw';
import layout from './layout-wgsl.js';

/** WGSL declarations of `CastSegment` and `CastHit`, the records of `castBuffers`, for the caller's shaders. */
export const castStructsWgsl: string = castStructs;

export interface Program {
  name: 'castSegments' | 'castBuffers' | 'findClosestPoints' | 'findContainers' | 'pairsAtRest' | 'pairsInMotion';
  spheres: boolean;
  moving: boolean;
  exact: boolean;
}

export type Kernel = 'plan' | 'queueCasts' | 'searchCasts' | 'searchPoints' | 'queuePairs' | 'searchPairs';

function filesOf(name: Program['name']): string[] {
  const sweeps = [sweepProbe, separation, motion, advance];
  switch (name) {
    case 'castSegments':
      return [...sweeps, segmentTriangle, work, cast, records, candidates, castSegments];
    case 'castBuffers':
      return [...sweeps, segmentTriangle, work, cast, castStructs, castBuffers];
    case 'findClosestPoints':
      return [gapProbe, separation, records, candidates, pointQuery, findClosestPoints];
    case 'findContainers':
      return [sweepProbe, segmentTriangle, records, candidates, pointQuery, findContainers];
    case 'pairsAtRest':
      return [gapProbe, separation, records, work, pairs, pairsAtRest];
    case 'pairsInMotion':
      return [...sweeps, records, work, pairs, pairsInMotion];
  }
}

export function threadsPerEntry({ name }: Program): number {
  return name.startsWith('pairs') ? 8 : 1;
}

export function programWgsl(program: Program): string {
  const switches = `const SPHERES = ${program.spheres}; const MOVING = ${program.moving}; const EXACT = ${program.exact};
const THREADS_PER_ENTRY = ${threadsPerEntry(program)}u;`;
  return [layout, switches, arithmetic, scene, verdict, treeWalk, ...filesOf(program.name)].join('\n');
}

const COMPUTE_STAGE = 4;
const READ = 'read-only-storage';
/** Params, octrees, triangles, body tree, bodies, input, work and output. Every program has the same. */
const BINDINGS: GPUBufferBindingType[] = ['uniform', READ, READ, READ, READ, READ, 'storage', 'storage'];

const pipelinesOfDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Pipelines>();

/** Shared by the worlds on a device, since compiling is slow. */
export class Pipelines {
  readonly bindGroupLayout: GPUBindGroupLayout;
  private readonly device: GPUDevice;
  private readonly layout: GPUPipelineLayout;
  private readonly modules = new Map<string, GPUShaderModule>();
  private readonly pipelines = new Map<string, GPUComputePipeline>();

  static of(device: GPUDevice): Pipelines {
    const pipelines = pipelinesOfDevice.get(device) ?? new Pipelines(device);
    pipelinesOfDevice.set(device, pipelines);
    return pipelines;
  }

  /** After a fault, which may have left one of them invalid. */
  static forget(device: GPUDevice): void {
    pipelinesOfDevice.delete(device);
  }

  private constructor(device: GPUDevice) {
    this.device = device;
    this.bindGroupLayout = device.createBindGroupLayout({
      entries: BINDINGS.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
    });
    this.layout = device.createPipelineLayout({ bindGroupLayouts: [this.bindGroupLayout] });
  }

  get(program: Program, entryPoint: Kernel): GPUComputePipeline {
    const name = `octohit ${program.name} ${+program.spheres}${+program.moving}${+program.exact}`;
    const label = `${name} ${entryPoint}`;
    let pipeline = this.pipelines.get(label);
    if (!pipeline) {
      const module =
        this.modules.get(name) ?? this.device.createShaderModule({ label: name, code: programWgsl(program) });
      this.modules.set(name, module);
      pipeline = this.device.createComputePipeline({ label, layout: this.layout, compute: { module, entryPoint } });
      this.pipelines.set(label, pipeline);
    }
    return pipeline;
  }
}

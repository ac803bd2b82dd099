import patchCode from '../../../shaders/scene/apply_patch.wesl?linked';
import refitCode from '../../../shaders/scene/refit.wesl?linked';
import planCode from '../../../shaders/queries/plan.wesl?linked';
import { defineKernel, type Kernel } from '../../queries/filters.js';
import { firstFault, reasonOf, ShaderRefused } from './faults.js';
import { isFirefox } from './firefox.js';

export const PLAN = defineKernel('plan', planCode, 'plan');
export const APPLY_PATCH = defineKernel('patch', patchCode, 'applyPatch');
export const APPLY_PATCH_TO_ONE = defineKernel('patch', patchCode, 'applyPatchToOne');
export const REFIT_MESHES = defineKernel('refit', refitCode, 'refit');

const COMPUTE_STAGE = 4;
const READ = 'read-only-storage';

const pipelinesOfDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Pipelines>();

interface Program {
  module: GPUShaderModule | undefined;
  fault: Promise<unknown>;
}

/** The compiled kernels of a device, which its worlds share. */
export class Pipelines {
  /** Uniforms, nodes, triangles and bodies. */
  readonly sceneLayout: GPUBindGroupLayout;
  /** Uniforms, input, work and output. */
  readonly jobLayout: GPUBindGroupLayout;
  /** For the kernels that write the GPU's copies, each of which has one group of its own. */
  readonly patchLayouts: ReadonlyMap<Kernel, GPUBindGroupLayout>;
  private readonly programs = new Map<string, Program>();
  private readonly compiling = new Map<Kernel, Promise<void>>();
  private readonly ready = new Map<Kernel, GPUComputePipeline>();
  /** Made for a call that could not wait, and so not known to be valid. */
  private readonly hasty = new Map<Kernel, GPUComputePipeline>();

  static of(device: GPUDevice): Pipelines {
    const pipelines = pipelinesOfDevice.get(device) ?? new Pipelines(device);
    pipelinesOfDevice.set(device, pipelines);
    return pipelines;
  }

  private constructor(private readonly device: GPUDevice) {
    const layoutOf = (...types: GPUBufferBindingType[]): GPUBindGroupLayout =>
      device.createBindGroupLayout({
        entries: types.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } })),
      });
    this.sceneLayout = layoutOf('uniform', READ, READ, READ);
    this.jobLayout = layoutOf('uniform', READ, 'storage', 'storage');
    this.patchLayouts = new Map([
      [APPLY_PATCH, layoutOf(READ, 'storage', 'storage', 'storage')],
      [APPLY_PATCH_TO_ONE, layoutOf(READ, 'storage')],
      [REFIT_MESHES, layoutOf('uniform', 'storage', 'storage', READ, READ)],
    ]);
  }

  areReady(kernels: readonly Kernel[]): boolean {
    return kernels.every((kernel) => this.ready.has(kernel));
  }

  /** Without blocking. Rejects with ShaderRefused. */
  async compile(kernels: readonly Kernel[]): Promise<void> {
    await Promise.all(
      kernels.map((kernel) => {
        const compiling = this.compiling.get(kernel) ?? this.compileOne(kernel);
        this.compiling.set(kernel, compiling);
        return compiling;
      }),
    );
  }

  /** Blocks, and compiles the kernel, if `compile` has not. */
  get(kernel: Kernel): GPUComputePipeline {
    let pipeline = this.ready.get(kernel) ?? this.hasty.get(kernel);
    if (pipeline) return pipeline;
    pipeline = this.device.createComputePipeline(this.describe(kernel, this.createModule(kernel)));
    this.hasty.set(kernel, pipeline);
    return pipeline;
  }

  /** After a fault, which one of them may have caused. */
  forgetHasty(): void {
    this.hasty.clear();
  }

  private async compileOne(kernel: Kernel): Promise<void> {
    const { module, fault } = this.programOf(kernel);
    try {
      const cause = await fault;
      if (cause || !module) throw new Error(await withCompilerErrors(reasonOf(cause), module), { cause });
      this.ready.set(kernel, await this.createPipeline(this.describe(kernel, module)));
      this.hasty.delete(kernel);
    } catch (cause) {
      // The next call tries again, in case the driver only lacked memory.
      this.compiling.delete(kernel);
      this.programs.delete(kernel.program);
      throw new ShaderRefused(`the GPU refused the kernel "${kernel.label}": ${reasonOf(cause)}`, { cause });
    }
  }

  private async createPipeline(descriptor: GPUComputePipelineDescriptor): Promise<GPUComputePipeline> {
    if (!isFirefox()) return this.device.createComputePipelineAsync(descriptor);
    // On a device that has just been destroyed, that call gives Firefox 157 a pipeline which crashes the whole
    // browser when it is used or collected. Its plain call is safe, and compiles off the page's thread too.
    let pipeline: GPUComputePipeline | undefined;
    const cause = await firstFault(this.device, () => (pipeline = this.device.createComputePipeline(descriptor)));
    if (cause || !pipeline) throw new Error(reasonOf(cause), { cause });
    return pipeline;
  }

  private programOf(kernel: Kernel): Program {
    let module: GPUShaderModule | undefined;
    const program = this.programs.get(kernel.program) ?? {
      fault: firstFault(this.device, () => (module = this.createModule(kernel))),
      module,
    };
    this.programs.set(kernel.program, program);
    return program;
  }

  private createModule({ program, code }: Kernel): GPUShaderModule {
    return this.device.createShaderModule({ label: `octohit ${program}`, code });
  }

  private describe(kernel: Kernel, module: GPUShaderModule): GPUComputePipelineDescriptor {
    const { label, entryPoint, switches } = kernel;
    const patchLayout = this.patchLayouts.get(kernel);
    const bindGroupLayouts = patchLayout ? [patchLayout] : [this.sceneLayout, this.jobLayout];
    const layout = this.device.createPipelineLayout({ bindGroupLayouts });
    return { label, layout, compute: { module, entryPoint, constants: switches } };
  }
}

/** Firefox's validation error says only that parsing failed. */
async function withCompilerErrors(reason: string, module: GPUShaderModule | undefined): Promise<string> {
  const messages = (await module?.getCompilationInfo())?.messages ?? [];
  const unsaid = [...messages].filter(({ type, message }) => type === 'error' && !reason.includes(message));
  return [reason, ...unsaid.map(({ message }) => message)].join('\n');
}

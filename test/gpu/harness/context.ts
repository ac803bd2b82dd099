import { createWorld, type World, type WorldOptions } from 'octohit';
import { Skip } from '../../support/skip.js';

export type Backend = 'cpu' | 'gpu';
export type Runtime = 'cpu' | 'dawn' | 'compat' | 'deno' | 'chromium' | 'firefox';

/** The WebGPU implementation under test. */
export class Host {
  private shared: Promise<GPUDevice> | undefined;
  /** Errors that no error scope of the shared device caught. Each fails the test that caused it. */
  readonly uncapturedErrors: string[] = [];

  constructor(
    readonly runtime: Runtime,
    private readonly implementation: GPU | undefined,
    /** Whether the long tests are left out. */
    readonly isBrief = false,
  ) {}

  get gpu(): GPU {
    const { implementation: gpu, runtime } = this;
    if (!gpu) throw new Error(`The ${runtime} runtime has no WebGPU`);
    if (runtime !== 'compat') return gpu;
    return {
      requestAdapter: (options) => gpu.requestAdapter({ ...options, featureLevel: 'compatibility' }),
      wgslLanguageFeatures: gpu.wgslLanguageFeatures,
    } as GPU;
  }

  async requestDevice(descriptor?: GPUDeviceDescriptor): Promise<GPUDevice> {
    const adapter = await this.gpu.requestAdapter();
    if (!adapter) throw new Error(`The ${this.runtime} runtime found no WebGPU adapter`);
    return adapter.requestDevice(descriptor);
  }

  /** One device at the default limits serves most tests, because software adapters compile slowly. */
  sharedDevice(): Promise<GPUDevice> {
    return (this.shared ??= this.requestDevice().then((device) => {
      device.addEventListener('uncapturederror', (event) => this.uncapturedErrors.push(event.error.message));
      return device;
    }));
  }
}

/** What a test is given. Every world and device made through it is destroyed when the test ends. */
export class TestContext {
  private readonly owned: { destroy(): void }[] = [];
  private readonly worldsOnSharedDevice: World[] = [];
  readonly notes: string[] = [];

  constructor(private readonly host: Host) {}

  get runtime(): Runtime {
    return this.host.runtime;
  }

  /** For `createWorld({ gpu })`. */
  get gpu(): GPU {
    return this.host.gpu;
  }

  /**
   * A GPU world runs on the shared device, and fails the test if it ends up on the CPU. With
   * `options.device` or `options.gpu` it runs on that instead, and may fall back.
   */
  async world(backend: Backend, options: WorldOptions = {}): Promise<World> {
    const shares = backend === 'gpu' && !options.device && !options.gpu;
    const device = shares ? await this.host.sharedDevice() : options.device;
    const world = await createWorld({ backend, ...options, device });
    this.owned.push(world);
    if (shares) this.worldsOnSharedDevice.push(world);
    return world;
  }

  /** A new device for this test alone, at the default limits unless `descriptor` asks for more. */
  async device(descriptor?: GPUDeviceDescriptor): Promise<GPUDevice> {
    const device = await this.host.requestDevice(descriptor);
    this.owned.push(device);
    return device;
  }

  /** Prints a line under the test's result. */
  log(note: string): void {
    this.notes.push(note);
  }

  skip(reason: string): never {
    throw new Skip(reason);
  }

  /** For the runner: cleans up, and returns what went wrong behind the test's back. */
  close(): string[] {
    const faults = this.host.uncapturedErrors.splice(0).map((message) => `Uncaptured GPU error: ${message}`);
    if (this.worldsOnSharedDevice.some((world) => world.backend !== 'gpu')) {
      faults.push('A GPU world fell back to the CPU');
    }
    for (const resource of this.owned.reverse()) resource.destroy();
    return faults;
  }
}

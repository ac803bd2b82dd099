import type { Backend } from '../backends/backend.js';
import type { GpuSite } from '../backends/gpu/open-device.js';
import { Meter } from '../backends/meter.js';
import { checkChoice, readList } from '../base/checks.js';
import { notAWorld } from '../base/describe.js';
import type { Mat4Like, Vec3Like } from '../geometry/types.js';
import { meshData } from '../mesh/public-mesh.js';
import type { Mesh } from '../mesh/types.js';
import { castSegment } from '../queries/cast-segments/query.js';
import type { CastHit, CastOptions } from '../queries/cast-segments/types.js';
import { ALL_QUERIES, QUERIES } from '../queries/index.js';
import type { Query } from '../queries/query.js';
import type { BodyId } from '../scene/types.js';
import { CallOrder } from './call-order.js';
import { Engine } from './engine.js';
import type { BodyOptions, QueryName, World, WorldOptions, WorldStats } from './types.js';

type MethodName = QueryName | 'castBuffers';

/** Holds each descriptor to its method's declaration in `World`. */
const DESCRIPTORS: {
  [Name in MethodName]: Query<Parameters<World[Name]>[0], unknown, Awaited<ReturnType<World[Name]>>>;
} = ALL_QUERIES;
const METHOD_NAMES = Object.keys(DESCRIPTORS) as MethodName[];

const MEANT_TRANSFORM = { matrix: 'pass a transform', position: 'pass a transform' };
const MEANT_ANOTHER_METHOD = { transform: 'call setTransform', mesh: 'call setMesh' };

/** For the entries that look inside a world. Throws once it is destroyed. */
export let engineOf: (world: World) => Engine;

/** It gets a method for each query from its descriptor. */
class CollisionWorld implements Omit<World, MethodName> {
  #living: Engine | undefined;
  /** For reading what it ran on, after it is destroyed. */
  #lastBackend: Pick<Backend, 'kind' | 'adapterInfo'> | undefined;
  readonly #meter = new Meter();
  readonly #order = new CallOrder();
  #immediate: World['immediate'] | undefined;

  static {
    engineOf = (world) => {
      if (world instanceof CollisionWorld) return world.#engine;
      throw notAWorld(world);
    };
    for (const name of METHOD_NAMES) {
      function value(this: CollisionWorld, input: unknown): Promise<unknown> {
        return this.#order.run(name, () => this.#ask(name, input, this.#engine.backend));
      }
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }

  constructor(site: GpuSite | undefined, options: WorldOptions) {
    this.#living = new Engine(site, this.#meter, options);
  }

  get backend(): 'gpu' | 'cpu' {
    return (this.#lastBackend ?? this.#engine.backend).kind;
  }

  get adapterInfo(): GPUAdapterInfo | undefined {
    return (this.#lastBackend ?? this.#engine.backend).adapterInfo;
  }

  get stats(): WorldStats {
    return { ...this.#meter.totals };
  }

  get immediate(): World['immediate'] {
    const method = (name: MethodName) => (input: unknown) => this.#ask(name, input, this.#engine.cpu);
    const names = Object.keys(QUERIES) as QueryName[];
    return (this.#immediate ??= Object.fromEntries(names.map((name) => [name, method(name)])) as World['immediate']);
  }

  async prepare(queries: Iterable<MethodName> = METHOD_NAMES): Promise<void> {
    const { backend } = this.#engine;
    const names = readList('queries', queries);
    names.forEach((name, i) => checkChoice(`queries[${i}]`, name, METHOD_NAMES));
    await backend.prepare(names.flatMap((name) => DESCRIPTORS[name].kernels));
  }

  addBody(mesh: Mesh, options: BodyOptions & { transform?: Mat4Like | undefined } = {}): BodyId {
    const { bodies, warnings } = this.#engine;
    const body = bodies.add(meshData(mesh), options);
    if (options.transform) return body;
    warnings.expectOptions('addBody', options, 'transform');
    warnings.expectNone('addBody', options, MEANT_TRANSFORM);
    return body;
  }

  updateBody(body: BodyId, options: BodyOptions): void {
    this.#engine.bodies.update(body, options);
    this.#engine.warnings.expectNone('updateBody', options, MEANT_ANOTHER_METHOD);
  }

  removeBody(body: BodyId): void {
    this.#engine.bodies.remove(body);
  }

  hasBody(body: BodyId): boolean {
    return this.#living?.bodies.scene.indexOf(body) !== undefined;
  }

  setTransform(body: BodyId, transform: Mat4Like, previous?: Mat4Like): void {
    this.#engine.bodies.move(body, transform, previous);
  }

  setTransforms(bodies: ArrayLike<BodyId>, transforms: ArrayLike<number>, previous?: ArrayLike<number>): void {
    this.#engine.bodies.moveAll(bodies, transforms, previous);
  }

  getTransform(body: BodyId): Float64Array {
    return this.#engine.bodies.transformOf(body);
  }

  setMesh(body: BodyId, mesh: Mesh): void {
    this.#engine.bodies.setMesh(body, meshData(mesh));
  }

  setVertices(body: BodyId, positions: ArrayLike<number>): void {
    this.#engine.bodies.deform(body, 'withVertices', positions);
  }

  setJoints(body: BodyId, matrices: ArrayLike<number>): void {
    this.#engine.bodies.deform(body, 'withJoints', matrices);
  }

  castSegment(start: Vec3Like, end: Vec3Like, options: CastOptions = {}): CastHit | null {
    return castSegment(start, end, options, this.#engine.bodies.scene.view());
  }

  destroy(): void {
    if (!this.#living) return;
    const engine = this.#living;
    this.#lastBackend = { kind: engine.backend.kind, adapterInfo: engine.backend.adapterInfo };
    this.#living = undefined;
    engine.close();
  }

  get #engine(): Engine {
    if (!this.#living) throw new Error('the world has been destroyed');
    return this.#living;
  }

  #ask(name: MethodName, input: unknown, backend: Backend): unknown {
    const query: Query<unknown, unknown, unknown> = DESCRIPTORS[name];
    const { bodies, warnings } = this.#engine;
    const caller = { name, scene: bodies.scene, warnings, runsOnCallersDevice: backend.runsOnCallersDevice };
    return this.#meter.time(() => backend.run(query, query.read(input, caller)));
  }
}

export function openWorld(site: GpuSite | undefined, options: WorldOptions): World {
  return new CollisionWorld(site, options) as CollisionWorld & Pick<World, MethodName>;
}

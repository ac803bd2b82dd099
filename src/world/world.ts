import { publishCastHit, publishCastHits } from '../cpu/cast-hits.js';
import { CastSolver } from '../cpu/cast-segments.js';
import { ClearanceSolver } from '../cpu/find-clearances.js';
import { ClosestPointSolver } from '../cpu/find-closest-points.js';
import { ContactSolver, IntersectionSolver } from '../cpu/find-contacts.js';
import { ContainerSolver } from '../cpu/find-containers.js';
import { ImpactSolver } from '../cpu/find-impacts.js';
import { HitList } from '../cpu/hit-list.js';
import type { PairSolver } from '../cpu/solver.js';
import type { Mat4Like, Vec3Like } from '../geometry/types.js';
import { checkObject } from '../base/checks.js';
import { notAWorld } from '../base/describe.js';
import { Warnings } from '../base/warnings.js';
import { meshData } from '../mesh/public-mesh.js';
import type { Mesh } from '../mesh/types.js';
import type { PairBatch, PairKind } from '../scene/batches.js';
import type {
  BodyId,
  CastHit,
  CastHits,
  CastOptions,
  CastQuery,
  Clearance,
  Contact,
  Containers,
  GpuCastQuery,
  Impact,
  Intersection,
  PairFilter,
  PointHits,
  PointQuery,
} from '../scene/query-types.js';
import type { Snapshot } from '../scene/scene.js';
import { BodyRegistry } from './body-registry.js';
import type { GpuSession } from './gpu-session.js';
import type { QueryRunner } from './query-runner.js';
import { readBufferCasts } from './read-buffers.js';
import { readCast, readCasts, readPairs, readPoints } from './read-queries.js';
import type { BodyOptions, World, WorldStats } from './types.js';

/** For the entries that look inside a world. */
export let bodiesOf: (world: World) => BodyRegistry;

export class CollisionWorld implements World {
  #registry: BodyRegistry | undefined = new BodyRegistry();
  readonly #runner: QueryRunner;
  readonly #session: GpuSession | undefined;
  /** Kept between calls, since it is costly to make for a single cast. */
  #castSolver = new CastSolver();
  readonly #warnings = new Warnings();
  readonly #singleHit = new HitList(1);

  static {
    bodiesOf = (world) => {
      if (world instanceof CollisionWorld) return world.#bodies;
      throw notAWorld(world);
    };
  }

  constructor(runner: QueryRunner, session: GpuSession | undefined) {
    this.#runner = runner;
    this.#session = session;
  }

  get backend(): 'gpu' | 'cpu' {
    return this.#runner.gpu ? 'gpu' : 'cpu';
  }

  get adapterInfo(): GPUAdapterInfo | undefined {
    return this.#runner.gpu && this.#session?.info;
  }

  get stats(): WorldStats {
    return { ...this.#runner.totals };
  }

  addBody(mesh: Mesh, options: BodyOptions & { transform?: Mat4Like | undefined } = {}): BodyId {
    const bodies = this.#bodies;
    const body = bodies.prepare(meshData(mesh), options);
    this.#session?.admit(bodies.scene, body);
    bodies.add(body);
    this.#warnings.expectOptions('addBody', options, 'transform');
    if (!options.transform)
      this.#warnings.expectNone('addBody', options, { matrix: 'pass a transform', position: 'pass a transform' });
    return body.id;
  }

  updateBody(body: BodyId, options: BodyOptions): void {
    this.#bodies.update(body, options);
    this.#warnings.expectNone('updateBody', options, { transform: 'call setTransform' });
  }

  removeBody(body: BodyId): void {
    const bodies = this.#bodies;
    const { meshVersion } = bodies.scene;
    bodies.remove(body);
    if (bodies.scene.meshVersion !== meshVersion) this.#session?.freeMeshesSoon(bodies.scene);
  }

  hasBody(body: BodyId): boolean {
    return this.#registry?.indexOfId.has(body) ?? false;
  }

  setTransform(body: BodyId, transform: Mat4Like, previous?: Mat4Like): void {
    this.#bodies.move(body, transform, previous);
  }

  setTransforms(bodies: ArrayLike<BodyId>, transforms: ArrayLike<number>, previous?: ArrayLike<number>): void {
    this.#bodies.moveAll(bodies, transforms, previous);
  }

  castSegments(query: CastQuery): Promise<CastHits> {
    return this.#call('castSegments', (snapshot) => {
      const batch = readCasts(query);
      return this.#runner.runQueries(snapshot, {
        count: batch.count,
        mode: batch.mode,
        onGpu: (gpu) => gpu.castSegments(snapshot, batch),
        createSolver: () => this.#castSolver.open(batch, snapshot.bodies, new HitList(0)),
        publish: (solver, rechecked) => publishCastHits(solver.close(), batch, snapshot.bodies, rechecked),
      });
    });
  }

  castSegment(start: Vec3Like, end: Vec3Like, options: CastOptions = {}): CastHit | null {
    const { scene } = this.#bodies;
    const batch = readCast(start, end, options);
    this.#singleHit.count = 0;
    const solver = this.#castSolver.open(batch, scene.bodies, this.#singleHit);
    solver.begin(0);
    solver.search(scene);
    solver.finish();
    const hits = solver.close();
    return hits.count > 0 ? publishCastHit(hits, batch, scene.bodies) : null;
  }

  castBuffers(query: GpuCastQuery): Promise<void> {
    return this.#runner.inOrder('castBuffers', () => {
      const { scene } = this.#bodies;
      const { gpu } = this.#runner;
      if (!gpu || !this.#session?.isShared) {
        throw new Error("castBuffers needs a world that runs on the caller's device: pass `device` to createWorld");
      }
      return gpu.castBuffers(scene, readBufferCasts(query));
    });
  }

  findContacts(options: PairFilter = {}): Promise<Contact[]> {
    return this.#findPairs('contacts', options, () => new ContactSolver());
  }

  findIntersections(options: PairFilter = {}): Promise<Intersection[]> {
    return this.#findPairs<Intersection>('intersections', options, () => new IntersectionSolver());
  }

  findImpacts(options: PairFilter = {}): Promise<Impact[]> {
    return this.#findPairs('impacts', options, () => new ImpactSolver());
  }

  findClearances(options: PairFilter & { within: number }): Promise<Clearance[]> {
    return this.#findPairs('clearances', options, ({ within }) => new ClearanceSolver(within));
  }

  findClosestPoints(query: PointQuery & { maxDistance?: number | undefined }): Promise<PointHits> {
    return this.#call('findClosestPoints', (snapshot) => {
      checkObject('query', query);
      const batch = readPoints(query, query.maxDistance ?? Infinity);
      return this.#runner.runQueries(snapshot, {
        count: batch.count,
        mode: 'closest',
        onGpu: (gpu) => gpu.findNear('findClosestPoints', snapshot, batch),
        createSolver: () => new ClosestPointSolver(batch, snapshot.bodies),
        publish: (solver) => solver.publish(),
      });
    });
  }

  findContainers(query: PointQuery): Promise<Containers> {
    return this.#call('findContainers', (snapshot) => {
      checkObject('query', query);
      const batch = readPoints(query, 0);
      return this.#runner.runQueries(snapshot, {
        count: batch.count,
        mode: 'all',
        onGpu: (gpu) => gpu.findNear('findContainers', snapshot, batch),
        createSolver: () => new ContainerSolver(batch, snapshot.bodies),
        publish: (solver) => solver.publish(),
      });
    });
  }

  destroy(): void {
    if (!this.#registry) return;
    this.#registry = undefined;
    this.#session?.close();
    // The solver holds on to the bodies that it saw last.
    this.#runner.whenIdle(() => (this.#castSolver = new CastSolver()));
  }

  get #bodies(): BodyRegistry {
    if (!this.#registry) throw new Error('the world has been destroyed');
    return this.#registry;
  }

  #call<Result>(method: string, start: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.#runner.inOrder(method, () => start(this.#bodies.scene.snapshot()));
  }

  #findPairs<Result>(
    kind: PairKind,
    filter: PairFilter,
    createSolver: (batch: PairBatch) => PairSolver<Result>,
  ): Promise<Result[]> {
    return this.#call(kind, (snapshot) => {
      const batch = readPairs(kind, filter, this.#bodies.indexOfId);
      this.#warnings.expectOptions(`find${kind[0].toUpperCase()}${kind.slice(1)}`, filter, 'bodies');
      return this.#runner.runPairs(snapshot, batch, createSolver(batch));
    });
  }
}

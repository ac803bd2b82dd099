import { ALL_LAYERS, checkArray, checkObject, readBits, readId, readLength } from '../base/checks.js';
import { MAX_BODIES } from '../base/limits.js';
import { POSE_SIZE, STRETCH, TRANSLATION } from '../geometry/pose.js';
import type { Mat4Like } from '../geometry/types.js';
import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { BODY } from '../scene/bodies.js';
import { Body } from '../scene/body.js';
import { ALONE, checkPlacement, checkSize, readMatrices } from '../scene/check-placement.js';
import { Scene, type Traits } from '../scene/scene.js';
import type { BodyId } from '../scene/types.js';
import { wasmLoops } from '../search/wasm/vertex-loops.js';
import type { BodyOptions } from './types.js';

const LAST_ID = 0xffffffff;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const USUAL_TRAITS: Traits = { layers: 1, mask: ALL_LAYERS, margin: 0 };

/** Called once a change is known to be good, before a mesh joins the scene or takes another's place. It may throw. */
export type Admission = (mesh: MeshData, replaced: MeshData | undefined) => void;

/** Gives bodies their ids, and checks every change in full before it makes any. */
export class BodyRegistry {
  readonly scene = new Scene();
  private readonly body = new Body();
  private readonly spareStart = new Float64Array(16);
  private readonly spareEnd = new Float64Array(16);
  private readonly startPose = new Float64Array(POSE_SIZE);
  private lastId = 0;

  constructor(private readonly admit: Admission) {}

  add(mesh: MeshData, options: BodyOptions & { transform?: Mat4Like | undefined }): BodyId {
    const { scene } = this;
    if (scene.bodies.count === MAX_BODIES)
      throw new RangeError(`the world has reached the limit of ${MAX_BODIES} bodies`);
    if (this.lastId === LAST_ID) throw new RangeError(`the world has reached the limit of ${LAST_ID} body ids`);
    const traits = withOptions(USUAL_TRAITS, options);
    const transform = readMatrices('transform', options.transform ?? IDENTITY, 1, this.spareEnd);
    checkPlacement(mesh, transform, undefined, ALONE);
    this.admit(mesh, undefined);
    scene.add(++this.lastId, mesh, traits, transform.floats);
    return this.lastId;
  }

  update(id: BodyId, options: BodyOptions): void {
    this.withBody(id, (body) => this.scene.setTraits(body.index, withOptions(body, options)));
  }

  remove(id: BodyId): void {
    this.scene.remove(this.find('body', id, ALONE));
  }

  setMesh(id: BodyId, mesh: MeshData): void {
    this.withBody(id, (body) => this.replaceMesh(body, mesh));
  }

  deform(id: BodyId, by: 'withVertices' | 'withJoints', values: ArrayLike<number>): void {
    this.withBody(id, (body) => {
      const { mesh } = body;
      if (!mesh.deformable)
        throw new TypeError(`body ${id} has a rigid mesh: pass \`deformable\` or \`skin\` to buildMesh`);
      const basis = mesh instanceof DeformedMesh ? mesh.latestScaffold : mesh.deformable.scaffold;
      this.replaceMesh(body, mesh.deformable[by](values, basis, wasmLoops));
    });
  }

  transformOf(id: BodyId): Float64Array {
    const { bodies } = this.scene;
    const { store } = bodies.rows;
    const map = bodies.rowOf(this.find('body', id, ALONE)) + BODY.map;
    const matrix = new Float64Array(IDENTITY);
    for (let row = 0; row < 3; row++) {
      for (let column = 0; column < 3; column++) matrix[4 * column + row] = store[map + 3 * row + column];
      matrix[12 + row] = store[map + TRANSLATION + row];
    }
    return matrix;
  }

  move(id: BodyId, transform: Mat4Like, previous: Mat4Like | undefined): void {
    const { scene } = this;
    const index = this.find('body', id, ALONE);
    const to = readMatrices('transform', transform, 1, this.spareEnd);
    const from = previous === undefined ? undefined : readMatrices('previous', previous, 1, this.spareStart);
    checkPlacement(scene.bodies.meshOf(index), to, from, ALONE);
    scene.place(index, to.floats, from?.floats, 0);
  }

  moveAll(ids: ArrayLike<BodyId>, transforms: ArrayLike<number>, previous: ArrayLike<number> | undefined): void {
    const { scene } = this;
    checkArray('bodies', ids);
    const to = readMatrices('transforms', transforms, ids.length, this.spareEnd);
    const from = previous === undefined ? undefined : readMatrices('previous', previous, ids.length, this.spareStart);
    for (let i = 0, index = -1; i < ids.length; i++) {
      index = this.findAfter(index, ids, i);
      checkPlacement(scene.bodies.meshOf(index), to, from, i);
    }
    for (let i = 0, index = -1; i < ids.length; i++) {
      index = this.findAfter(index, ids, i);
      scene.place(index, to.floats, from?.floats, 16 * i);
    }
  }

  private replaceMesh(body: Body, mesh: MeshData): void {
    this.scene.bodies.writeStart(body.index, this.startPose);
    checkSize(mesh, Math.max(this.startPose[STRETCH], body.stretch), "the body's transform");
    this.admit(mesh, body.mesh);
    this.scene.setMesh(body.index, mesh);
  }

  /** Lists mostly keep the order in which their bodies were added, and then need no lookup. */
  private findAfter(index: number, ids: ArrayLike<BodyId>, position: number): number {
    const { bodies } = this.scene;
    if (index + 1 < bodies.count && bodies.idOf(index + 1) === ids[position]) return index + 1;
    return this.find('bodies', ids[position], position);
  }

  /** `position` is the id's place in a list, for errors. */
  private find(name: string, id: BodyId, position: number): number {
    const index = this.scene.indexOf(id);
    if (index !== undefined) return index;
    const label = position === ALONE ? name : `${name}[${position}]`;
    const why = readId(label, id) > 0 && id <= this.lastId ? 'has been removed' : 'does not exist';
    throw new RangeError(`${label} is ${id}, but that body ${why}`);
  }

  private withBody<Result>(id: BodyId, use: (body: Body) => Result): Result {
    try {
      return use(this.body.load(this.scene.bodies, this.find('body', id, ALONE)));
    } finally {
      this.body.clear();
    }
  }
}

function withOptions({ layers, mask, margin }: Traits, options: BodyOptions): Traits {
  checkObject('options', options);
  return {
    layers: options.layers === undefined ? layers : readBits('layers', options.layers),
    mask: options.mask === undefined ? mask : readBits('mask', options.mask),
    margin: options.castMargin === undefined ? margin : readLength('castMargin', options.castMargin),
  };
}

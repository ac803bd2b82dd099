import type { Mat4Like } from '../geometry/types.js';
import { ALL_LAYERS, checkArray, checkObject, readBits, readId, readLength } from '../base/checks.js';
import { MAX_BODIES, MAX_COORDINATE } from '../base/limits.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { Body, type BodyTraits } from '../scene/body.js';
import { determinant, IDENTITY, readPose, readSinglePose, STRETCH, type Pose } from '../scene/pose.js';
import type { BodyId } from '../scene/query-types.js';
import { Scene } from '../scene/scene.js';
import type { BodyOptions } from './types.js';

const LAST_ID = 0xffffffff;

/** Gives bodies their ids, and checks every change in full before it makes any. */
export class BodyRegistry {
  readonly scene = new Scene();
  readonly indexOfId = new Map<BodyId, number>();
  private readonly freeIndices: number[] = [];
  private lastId = 0;

  /** `position` is the id's place in a list, for errors. */
  find(name: string, id: BodyId, position?: number): Body {
    const index = this.indexOfId.get(id);
    if (index !== undefined) return this.scene.bodies.at(index);
    const label = position === undefined ? name : `${name}[${position}]`;
    const why = readId(label, id) > 0 && id <= this.lastId ? 'has been removed' : 'does not exist';
    throw new RangeError(`${label} is ${id}, but that body ${why}`);
  }

  /** The body that `add` would add. */
  prepare(mesh: MeshData, options: BodyOptions & { transform?: Mat4Like | undefined }): Body {
    if (this.indexOfId.size === MAX_BODIES)
      throw new RangeError(`the world has reached the limit of ${MAX_BODIES} bodies`);
    if (this.lastId === LAST_ID) throw new RangeError(`the world has reached the limit of ${LAST_ID} body ids`);
    const index = this.freeIndices.at(-1) ?? this.scene.bodies.length;
    const traits = withOptions({ id: this.lastId + 1, index, mesh, layers: 1, mask: ALL_LAYERS, margin: 0 }, options);
    return placed(traits, readSinglePose('transform', options.transform ?? IDENTITY), undefined, 'transform');
  }

  add(body: Body): void {
    this.freeIndices.pop();
    this.lastId = body.id;
    this.indexOfId.set(body.id, body.index);
    this.scene.set(body.index, body);
  }

  update(id: BodyId, options: BodyOptions): void {
    const body = this.find('body', id);
    this.scene.set(body.index, new Body(withOptions(body, options), body.pose, body.previous));
  }

  remove(id: BodyId): void {
    const { index } = this.find('body', id);
    this.indexOfId.delete(id);
    this.freeIndices.push(index);
    this.scene.set(index, undefined);
  }

  move(id: BodyId, transform: Mat4Like, previous: Mat4Like | undefined): void {
    const body = this.find('body', id);
    const pose = readSinglePose('transform', transform);
    this.scene.set(
      body.index,
      placed(body, pose, previous === undefined ? undefined : readSinglePose('previous', previous), 'transform'),
    );
  }

  moveAll(ids: ArrayLike<BodyId>, transforms: ArrayLike<number>, previous: ArrayLike<number> | undefined): void {
    checkArray('bodies', ids);
    checkArray('transforms', transforms, 16 * ids.length);
    if (previous !== undefined) checkArray('previous', previous, 16 * ids.length);
    const moved: Body[] = [];
    for (let i = 0; i < ids.length; i++) {
      const body = this.find('bodies', ids[i], i);
      const pose = readPose('transforms', transforms, 16 * i, i);
      moved.push(placed(body, pose, previous && readPose('previous', previous, 16 * i, i), 'transforms', i));
    }
    for (const body of moved) this.scene.set(body.index, body);
  }
}

function withOptions({ id, index, mesh, layers, mask, margin }: BodyTraits, options: BodyOptions): BodyTraits {
  checkObject('options', options);
  return {
    id,
    index,
    mesh,
    layers: options.layers === undefined ? layers : readBits('layers', options.layers),
    mask: options.mask === undefined ? mask : readBits('mask', options.mask),
    margin: options.castMargin === undefined ? margin : readLength('castMargin', options.castMargin),
  };
}

function placed(traits: BodyTraits, pose: Pose, previous: Pose | undefined, name: string, position?: number): Body {
  const { reach, offset } = traits.mesh;
  const arm = reach + Math.abs(offset[0]) + Math.abs(offset[1]) + Math.abs(offset[2]);
  let fault: string | undefined;
  if (previous && determinant(previous) > 0 !== determinant(pose) > 0) {
    fault = 'and previous have determinants of opposite sign: no motion leads from a shape to its mirror image';
  } else if (arm * Math.max(pose[STRETCH], previous?.[STRETCH] ?? 0) > 4 * MAX_COORDINATE) {
    fault = `scales the mesh past the limit of ±${MAX_COORDINATE.toExponential()}`;
  }
  if (fault)
    throw new RangeError(
      `${position === undefined ? name : `${name}[${16 * position}..${16 * position + 15}] (matrix ${position})`} ${fault}`,
    );
  return new Body(traits, pose, previous);
}

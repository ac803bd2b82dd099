import { notAWorld } from '../../base/describe.js';
import type { BodyId, BodyOptions, Mat4Like, Mesh, World } from '../../index.js';
import { handednessOf, isFlat } from './handedness.js';
import { MeshCache } from './mesh-cache.js';
import { Mount, sameTransform } from './mount.js';
import type { Shape } from './shape.js';
import type { Binding, BodySource, SyncOptions } from './types.js';

/**
 * Takes one mesh or instance of a scene. The matrices may be reused after the call.
 *
 * @param transform - Of the space that `shape` would be read in now. Undefined while it is hidden.
 * @param rootJoint - For a skin, the world transform of the joint that carries the shape once it has been read.
 */
export type Visit<Source> = (
  object: Source,
  instance: number | undefined,
  shape: Shape,
  transform: Mat4Like | undefined,
  rootJoint?: Mat4Like,
) => void;

/** What a binding needs to know of a scene library. */
export interface SceneReader<Source> {
  walk(visit: Visit<Source>): void;
  /** Names an object in an error. */
  describe(object: Source): string;
}

/** How a skinned body is carried, and where its root joint was at the last sync. */
interface Rig {
  mount: Mount;
  joint: number[];
}

interface Member<Source> {
  source: BodySource<Source>;
  body: BodyId;
  /** Of the shape that its mesh was read from. */
  key: string;
  rig: Rig | undefined;
  /** As last given to the world. */
  transform: number[];
  moving: boolean;
}

/** What the scene holds now, worked out before the world is touched. */
interface Survey<Source> {
  members: Member<Source>[];
  added: Member<Source>[];
  /** Without `previous`, the body rests. */
  moved: { member: Member<Source>; transform: number[]; previous: Mat4Like | undefined }[];
  /** Members that keep their mesh, though its shape or its root joint is not what it was. */
  revised: { member: Member<Source>; key: string; rig: Rig | undefined }[];
  meshes: MeshCache;
}

/** `kept` is the rig of a body whose shape is not read again. */
function rigAt(joint: Mat4Like, transform: Mat4Like, kept: Rig | undefined): Rig {
  if (kept && sameTransform(kept.joint, joint)) return kept;
  return { mount: kept?.mount ?? new Mount(joint, transform), joint: Array.from(joint) };
}

/** The motion is the object's, or its root joint's, so a new shape sets out from where it would have been. */
function lastPlaceOf<Source>(known: Member<Source>, rig: Rig | undefined): Mat4Like {
  return rig && known.rig && rig.mount !== known.rig.mount ? rig.mount.bodyAt(known.rig.joint) : known.transform;
}

/** Keeps a world's bodies in step with a scene. */
export class SceneBinding<Source> implements Binding<Source> {
  readonly #world: World;
  readonly #options: BodyOptions;
  #reader: SceneReader<Source> | undefined;
  #members: Member<Source>[] = [];
  #bySource = new Map<Source, (Member<Source> | undefined)[]>();
  #byBody = new Map<BodyId, BodySource<Source>>();
  #bodies: readonly BodyId[] = [];
  #meshes: MeshCache | undefined;

  constructor(world: World, reader: SceneReader<Source>, { layers, mask, castMargin }: BodyOptions) {
    if (typeof (world as Partial<World> | undefined)?.addBody !== 'function') throw notAWorld(world);
    this.#world = world;
    this.#reader = reader;
    this.#options = { layers, mask, castMargin };
    this.sync();
  }

  get bodies(): readonly BodyId[] {
    return this.#bodies;
  }

  sourceOf(body: BodyId): BodySource<Source> | undefined {
    return this.#byBody.get(body);
  }

  sync(options: SyncOptions = {}): void {
    if (!this.#reader) return;
    const survey = this.#survey(this.#reader, options);
    this.#place(this.#reader, survey);
    for (const { member, key, rig } of survey.revised) Object.assign(member, { key, rig });
    survey.meshes.close();
    this.#meshes = survey.meshes;
    this.#adopt(survey.members);
  }

  remove(): void {
    this.#adopt([]);
    this.#meshes = undefined;
    this.#reader = undefined;
  }

  #survey(reader: SceneReader<Source>, options: SyncOptions): Survey<Source> {
    const meshes = new MeshCache(options.reshape ? undefined : this.#meshes);
    const survey: Survey<Source> = { members: [], added: [], moved: [], revised: [], meshes };
    reader.walk((object, instance, shape, ownTransform, rootJoint) => {
      const known = this.#bySource.get(object)?.[instance ?? 0];
      const { key } = shape;
      // A body keeps its mesh through edits and poses, which may come every frame, until `reshape`.
      const kept = known?.key === key && !options.reshape ? known : undefined;
      let mesh: Mesh | undefined;
      meshes.keep(shape);
      try {
        const hasSize =
          ownTransform && handednessOf(ownTransform) !== 0 && (!rootJoint || handednessOf(rootJoint) !== 0);
        if (hasSize) mesh = kept?.source.mesh ?? meshes.current(shape);
      } catch (error) {
        throw located(error, reader.describe(object), instance);
      }
      if (!ownTransform || !mesh?.triangleCount) return;
      const rig = rootJoint && rigAt(rootJoint, ownTransform, kept?.rig);
      const transform = rig ? rig.mount.bodyAt(rig.joint) : ownTransform;
      if (rig && isFlat(transform)) return;

      let member = known;
      if (member?.source.mesh !== mesh) {
        const source = Object.freeze(instance === undefined ? { object, mesh } : { object, mesh, instance });
        member = { source, body: 0, key, rig, transform: Array.from(transform), moving: false };
        survey.added.push(member);
      } else if (member.key !== key || member.rig !== rig) {
        survey.revised.push({ member, key, rig });
      }
      const before = known && lastPlaceOf(known, rig);
      if (before && !(sameTransform(before, transform) && sameTransform(member.transform, transform))) {
        // No motion leads from a shape to its mirror image, so that is a jump.
        const moving = options.moving === true && handednessOf(transform) === handednessOf(before);
        survey.moved.push({ member, transform: Array.from(transform), previous: moving ? before : undefined });
      } else if (member.moving) {
        survey.moved.push({ member, transform: member.transform, previous: undefined });
      }
      survey.members.push(member);
    });
    return survey;
  }

  /** Adds and moves bodies, or throws and leaves the world as it was. */
  #place(reader: SceneReader<Source>, { added, moved }: Survey<Source>): void {
    const world = this.#world;
    try {
      for (const member of added) {
        const { object, mesh, instance } = member.source;
        try {
          member.body = world.addBody(mesh, { ...this.#options, transform: member.transform });
        } catch (error) {
          throw located(error, reader.describe(object), instance);
        }
      }
      this.#move(moved.filter(({ member }) => world.hasBody(member.body)));
    } catch (error) {
      for (const { body } of added) if (body !== 0) world.removeBody(body);
      throw error;
    }
  }

  #move(moves: Survey<Source>['moved']): void {
    if (moves.length === 0) return;
    const transforms = new Float64Array(16 * moves.length);
    const previous = moves.some((move) => move.previous) ? new Float64Array(16 * moves.length) : undefined;
    moves.forEach((move, i) => {
      transforms.set(move.transform, 16 * i);
      previous?.set(move.previous ?? move.transform, 16 * i);
    });
    this.#world.setTransforms(
      moves.map(({ member }) => member.body),
      transforms,
      previous,
    );
    for (const move of moves) {
      move.member.transform = move.transform;
      move.member.moving = move.previous !== undefined;
    }
  }

  /** Makes `members` the current ones, and removes the bodies of the others. */
  #adopt(members: Member<Source>[]): void {
    const world = this.#world;
    const unchanged =
      members.length === this.#members.length && members.every((member, i) => member === this.#members[i]);
    if (unchanged && this.#bodies.every((body) => world.hasBody(body))) return;

    const kept = new Set(members);
    for (const member of this.#members)
      if (!kept.has(member) && world.hasBody(member.body)) world.removeBody(member.body);
    this.#members = members;
    this.#bySource = new Map();
    this.#byBody = new Map();
    for (const member of members) {
      const { object, instance = 0 } = member.source;
      const instances = this.#bySource.get(object) ?? [];
      instances[instance] = member;
      this.#bySource.set(object, instances);
      // A body that the caller removed stays a member, or the next sync would add it again.
      if (world.hasBody(member.body)) this.#byBody.set(member.body, member.source);
    }
    this.#bodies = Object.freeze([...this.#byBody.keys()]);
  }
}

/** The same error, saying where in the scene it arose. */
function located(error: unknown, object: string, instance: number | undefined): unknown {
  if (!(error instanceof Error)) return error;
  const message = `${object}${instance === undefined ? '' : `, instance ${instance}`}: ${error.message}`;
  const Kind = [RangeError, TypeError].find((kind) => error instanceof kind) ?? Error;
  return new Kind(message, { cause: error });
}

import { readFlag } from '../../base/checks.js';
import { notAWorld } from '../../base/describe.js';
import type { BodyId, BodyOptions, Mat4Like, Mesh, World } from '../../index.js';
import { readStance, type Stance } from './animation.js';
import { handednessOf, isFlat } from './handedness.js';
import { MeshCache } from './mesh-cache.js';
import { Mount, sameTransform } from './mount.js';
import type { Shape } from './shape.js';
import type { Binding, BindingOptions, BodySource, SyncOptions } from './types.js';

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
  stance?: Stance | undefined;
}

/** What the scene holds now, worked out before the world is touched. */
interface Survey<Source> {
  members: Member<Source>[];
  added: Member<Source>[];
  /** New members that take over the body of an old one. */
  heirs: Member<Source>[];
  posed: { member: Member<Source>; stance: Stance }[];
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
  readonly #animates: boolean;
  #reader: SceneReader<Source> | undefined;
  #members: Member<Source>[] = [];
  #bySource = new Map<Source, (Member<Source> | undefined)[]>();
  #byBody = new Map<BodyId, BodySource<Source>>();
  #bodies: readonly BodyId[] = [];
  #meshes: MeshCache | undefined;

  constructor(
    world: World,
    reader: SceneReader<Source>,
    { layers, mask, castMargin, animate }: BindingOptions<Source>,
  ) {
    if (typeof (world as Partial<World> | undefined)?.addBody !== 'function') throw notAWorld(world);
    this.#world = world;
    this.#animates = readFlag('animate', animate, false);
    this.#reader = reader;
    this.#options = { layers, mask, castMargin };
    try {
      this.sync();
    } catch (error) {
      this.remove();
      throw error;
    }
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
    this.#pose(this.#reader, survey);
  }

  remove(): void {
    this.#adopt([]);
    this.#meshes = undefined;
    this.#reader = undefined;
  }

  #survey(reader: SceneReader<Source>, options: SyncOptions): Survey<Source> {
    const meshes = new MeshCache(options.reshape ? undefined : this.#meshes);
    const survey: Survey<Source> = { members: [], added: [], heirs: [], posed: [], moved: [], revised: [], meshes };
    reader.walk((object, instance, shape, ownTransform, rootJoint) => {
      const known = this.#bySource.get(object)?.[instance ?? 0];
      const { key } = shape;
      // A body keeps its mesh through edits and poses, which may come every frame, until `reshape`.
      const kept = known?.key === key && !options.reshape ? known : undefined;
      let mesh: Mesh | undefined;
      let stance: Stance | undefined;
      meshes.keep(shape);
      try {
        const hasSize =
          ownTransform && handednessOf(ownTransform) !== 0 && (!rootJoint || handednessOf(rootJoint) !== 0);
        if (hasSize) mesh = kept?.source.mesh ?? meshes.current(shape);
        const last = known?.source.mesh === mesh ? known?.stance : undefined;
        if (mesh && shape.figure) stance = readStance(mesh, shape.figure, last, options.reshape === true);
      } catch (error) {
        throw located(error, reader.describe(object), instance);
      }
      if (!ownTransform || !mesh?.triangleCount) return;
      const rig = rootJoint && rigAt(rootJoint, ownTransform, kept?.rig);
      const transform = rig ? rig.mount.bodyAt(rig.joint) : ownTransform;
      if (rig && isFlat(transform)) return;

      let member = known;
      if (member?.source.mesh !== mesh || member.source.instance !== instance) {
        const source = Object.freeze(instance === undefined ? { object, mesh } : { object, mesh, instance });
        const heir = this.#animates && known && { ...known, source, key, stance: undefined };
        member = heir || { source, body: 0, key, rig, transform: Array.from(transform), moving: false };
        (heir ? survey.heirs : survey.added).push(member);
      } else if (member.key !== key || member.rig !== rig) {
        survey.revised.push({ member, key, rig });
      }
      if (stance && stance !== member.stance) survey.posed.push({ member, stance });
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
  #place(reader: SceneReader<Source>, { added, heirs, moved }: Survey<Source>): void {
    const world = this.#world;
    const changed: Member<Source>[] = [];
    try {
      for (const member of added) {
        const options = { ...this.#options, transform: member.transform };
        member.body = locating(reader, member, () => world.addBody(member.source.mesh, options));
      }
      for (const heir of heirs.filter(({ body }) => world.hasBody(body))) {
        locating(reader, heir, () => world.setMesh(heir.body, heir.source.mesh));
        changed.push(heir);
      }
      this.#move(moved.filter(({ member }) => world.hasBody(member.body)));
    } catch (error) {
      for (const { body } of added) if (body !== 0) world.removeBody(body);
      for (const { body, source, stance } of this.#members) {
        if (!changed.some((heir) => heir.body === body)) continue;
        world.setMesh(body, source.mesh);
        stance?.applyTo(world, body);
      }
      throw error;
    }
  }

  /** The survey has checked all but the world's limits. A body that passes one keeps its stance, and is tried again. */
  #pose(reader: SceneReader<Source>, { posed }: Survey<Source>): void {
    for (const { member, stance } of posed) {
      if (this.#world.hasBody(member.body)) locating(reader, member, () => stance.applyTo(this.#world, member.body));
      member.stance = stance;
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

    const kept = new Set(members.map(({ body }) => body));
    for (const { body } of this.#members) if (!kept.has(body) && world.hasBody(body)) world.removeBody(body);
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

function locating<Source, Result>(reader: SceneReader<Source>, { source }: Member<Source>, act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    throw located(error, reader.describe(source.object), source.instance);
  }
}

/** The same error, saying where in the scene it arose. */
function located(error: unknown, object: string, instance: number | undefined): unknown {
  if (!(error instanceof Error)) return error;
  const message = `${object}${instance === undefined ? '' : `, instance ${instance}`}: ${error.message}`;
  const Kind = [RangeError, TypeError].find((kind) => error instanceof kind) ?? Error;
  return new Kind(message, { cause: error });
}

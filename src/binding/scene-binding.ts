import type { BodyId, BodyOptions, Mat4Like, Mesh, World } from '../index.js';
import { handednessOf } from './handedness.js';
import { meshOf, type Shape } from './shape.js';
import type { Binding, BodySource, SyncOptions } from './types.js';

/** Takes one mesh or instance of a scene. `transform` is undefined while it is hidden, and may be reused after the call. */
export type Visit<Source> = (
  object: Source,
  instance: number | undefined,
  shape: Shape,
  transform: Mat4Like | undefined,
) => void;

/** What a binding needs to know of a scene library. */
export interface SceneReader<Source> {
  walk(visit: Visit<Source>): void;
  /** Names an object in an error. */
  describe(object: Source): string;
}

interface Member<Source> {
  source: BodySource<Source>;
  body: BodyId;
  /** As last given to the world. */
  transform: number[];
  moving: boolean;
}

/** What the scene holds now, worked out before the world is touched. */
interface Survey<Source> {
  members: Member<Source>[];
  added: Member<Source>[];
  moved: { member: Member<Source>; transform: number[]; moving: boolean }[];
  meshes: Map<string, Mesh>;
}

function sameTransform(a: Mat4Like, b: Mat4Like): boolean {
  for (let i = 0; i < 16; i++) if (a[i] !== b[i]) return false;
  return true;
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
  /** By shape key. Hidden objects keep theirs, so that showing them again builds nothing. */
  #meshes = new Map<string, Mesh>();

  constructor(world: World, reader: SceneReader<Source>, { layers, mask, castMargin }: BodyOptions) {
    if (typeof (world as Partial<World> | undefined)?.addBody !== 'function') {
      throw new TypeError('world must be the World that `await createWorld()` gives');
    }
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
    this.#meshes = survey.meshes;
    this.#adopt(survey.members);
  }

  remove(): void {
    this.#adopt([]);
    this.#meshes.clear();
    this.#reader = undefined;
  }

  #survey(reader: SceneReader<Source>, options: SyncOptions): Survey<Source> {
    const survey: Survey<Source> = { members: [], added: [], moved: [], meshes: new Map() };
    reader.walk((object, instance, shape, transform) => {
      let mesh = survey.meshes.get(shape.key) ?? (options.reshape ? undefined : this.#meshes.get(shape.key));
      let handedness: number;
      try {
        handedness = transform ? handednessOf(transform) : 0;
        if (handedness !== 0) mesh ??= meshOf(shape);
      } catch (error) {
        throw located(error, reader.describe(object), instance);
      }
      if (mesh) survey.meshes.set(shape.key, mesh);
      if (!transform || handedness === 0 || !mesh?.triangleCount) return;

      let member = this.#bySource.get(object)?.[instance ?? 0];
      if (member?.source.mesh !== mesh) {
        const source = Object.freeze(instance === undefined ? { object, mesh } : { object, mesh, instance });
        member = { source, body: 0, transform: Array.from(transform), moving: false };
        survey.added.push(member);
      } else if (!sameTransform(member.transform, transform)) {
        // No motion leads from a shape to its mirror image, so that is a jump.
        const moving = options.moving === true && handedness === handednessOf(member.transform);
        survey.moved.push({ member, transform: Array.from(transform), moving });
      } else if (member.moving) {
        survey.moved.push({ member, transform: member.transform, moving: false });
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
    const previous = moves.some(({ moving }) => moving) ? new Float64Array(16 * moves.length) : undefined;
    moves.forEach(({ member, transform, moving }, i) => {
      transforms.set(transform, 16 * i);
      previous?.set(moving ? member.transform : transform, 16 * i);
    });
    this.#world.setTransforms(
      moves.map(({ member }) => member.body),
      transforms,
      previous,
    );
    for (const { member, transform, moving } of moves) Object.assign(member, { transform, moving });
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

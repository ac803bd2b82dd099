// Following skeletons, morph weights and edited vertices, for any scene library.

import { buildMesh, type BodyId, type Mesh, type World } from '../../index.js';
import type { Triangles } from './shape.js';
import { INFLUENCES, skinned, type Influences, type Skeleton } from './skinning.js';

/** How a shape stands now. Vertices go by their numbers in the scene's own data. */
export interface Figure {
  /** Differs whenever `vertexReader` would give anything else. */
  state: string;
  /** With the morph targets, and without the skin. */
  vertexReader(): (vertex: number) => ArrayLike<number>;
  skeleton?: Skeleton | undefined;
}

/** What is kept of a mesh for posing it. */
interface Model extends Pick<Triangles, 'positions' | 'sources'> {
  skin: Influences | undefined;
  /** The last that any body had. Clones and instances mostly have the same. */
  morph?: Morph;
}

interface Morph {
  state: string;
  /** Undefined where they are the mesh's own. */
  positions: Float64Array | undefined;
}

/** What a body was last given. */
export interface Stance {
  morph: Morph;
  joints: Float64Array | undefined;
  applyTo(world: World, body: BodyId): void;
}

const models = new WeakMap<Mesh, Model>();

export function buildModel(triangles: Triangles, skin: Influences | undefined): Mesh {
  const mesh = buildMesh(triangles, { deformable: true, skin: skin?.perVertex === INFLUENCES ? skin : undefined });
  models.set(mesh, { positions: triangles.positions, sources: triangles.sources, skin });
  return mesh;
}

/** Reads and checks how a body of the mesh must stand. Returns `last` if that has not changed, which `rereads` doubts. */
export function readStance(mesh: Mesh, figure: Figure, last: Stance | undefined, rereads: boolean): Stance {
  const model = models.get(mesh) as Model;
  const { skin } = model;
  const known = [last?.morph, model.morph].find((morph) => !rereads && morph?.state === figure.state);
  const morph = known ?? (model.morph = readMorph(model, figure));
  const joints = skin && figure.skeleton?.readJoints();
  const bad = joints?.findIndex((value) => !Number.isFinite(value)) ?? -1;
  if (joints && bad >= 0) throw new RangeError(`the matrix of joint ${bad >> 4} holds ${joints[bad]}`);
  if (last?.morph === morph && isSame(joints, last.joints)) return last;

  // The world skins only what a query reaches, but it knows no morph targets and no more than four joints a vertex.
  const needsVertices = morph.positions !== undefined || (skin && skin.perVertex !== INFLUENCES);
  const unskinned = needsVertices ? (morph.positions ?? model.positions) : undefined;
  const positions = unskinned && skin && joints ? skinned(unskinned, skin, joints) : unskinned;
  const wasPosed = last !== undefined;
  return {
    morph,
    joints,
    applyTo(world, body) {
      if (positions) world.setVertices(body, positions);
      else if (joints) world.setJoints(body, joints);
      else if (wasPosed) world.setMesh(body, mesh);
    },
  };
}

function readMorph({ positions: rest, sources }: Model, figure: Figure): Morph {
  const readVertex = figure.vertexReader();
  const positions = new Float64Array(rest.length);
  for (let i = 0; i < sources.length; i++) {
    const position = readVertex(sources[i]);
    for (let axis = 0; axis < 3; axis++) {
      if (!Number.isFinite(position[axis])) throw new RangeError(`vertex ${sources[i]} holds ${position[axis]}`);
      positions[3 * i + axis] = position[axis];
    }
  }
  return { state: figure.state, positions: isSame(positions, rest) ? undefined : positions };
}

function isSame(a: Float64Array | undefined, b: Float64Array | undefined): boolean {
  return a && b ? a.length === b.length && a.every((value, i) => value === b[i]) : a === b;
}

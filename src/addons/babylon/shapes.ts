import type { Mesh, MorphTarget } from '@babylonjs/core';
import { mat4d } from 'wgpu-matrix';
import { gatherTriangles, idOf, type Shape, type Triangles } from '../binding/shape.js';
import { readInfluences, skinned } from '../binding/skinning.js';
import { mirrors, type Matrices } from './matrices.js';
import { cornersOf, partsOf, type Part } from './parts.js';
import { skinOf, type Skin } from './skin.js';
import { morphsOf, onlyOnGpu, positionReader, positionState } from './vertices.js';

/** What a mesh and all its instances draw. */
export interface Drawing {
  animates: boolean;
  /** In the mesh's space. Undefined without a skin. */
  rootJoint: Float64Array | undefined;
  /** `isMirrored` is about a thin instance's own matrix. */
  shape(isMirrored: boolean): Shape;
}

/** A shape, but for which of its triangles are drawn and from which side. */
interface Form extends Omit<Shape, 'owner' | 'read'> {
  read(parts: Part[]): Triangles;
}

function readTriangles(mesh: Mesh, parts: Part[], morphs: MorphTarget[]): Triangles {
  const indices = mesh.isUnIndexed ? undefined : (mesh.getIndices() ?? []);
  if (indices?.length === 0) throw onlyOnGpu('indices are');
  const { corners, firstTriangle } = cornersOf(parts, indices);
  const triangles = gatherTriangles(corners, mesh.getTotalVertices(), positionReader(mesh, morphs));
  return { ...triangles, firstTriangle, clockwise: parts[0].clockwise };
}

/** The mesh in the pose that it has when it is read. That is done again when another bone comes to carry it. */
function posedForm(mesh: Mesh, skin: Skin | undefined): Form {
  const isPosable = skin !== undefined || mesh.morphTargetManager !== null;
  return {
    key: [mesh.getVertexBuffer('position'), isPosable ? mesh : null, skin?.root].map(idOf).join(),
    revision: isPosable || mesh.isVertexBufferUpdatable('position') ? undefined : 0,
    read(parts) {
      const triangles = readTriangles(mesh, parts, morphsOf(mesh));
      if (!skin) return triangles;
      const skeleton = skin.skeletonIn(mat4d.identity());
      const influences = readInfluences(skeleton, triangles.sources);
      return { ...triangles, positions: skinned(triangles.positions, influences, skeleton.readJoints()) };
    },
  };
}

/** The mesh as it moves. Only other triangles, or other joints for its vertices, make it another shape. */
function animatedForm(mesh: Mesh, skin: Skin | undefined): Form {
  const morphs = morphsOf(mesh);
  return {
    key: [
      idOf(mesh.geometry),
      mesh.getTotalVertices(),
      mesh.isUnIndexed || idOf(mesh.getIndices()),
      skin?.state(),
    ].join(),
    revision: 0,
    read: (parts) => readTriangles(mesh, parts, []),
    figure: {
      state: positionState(mesh, morphs),
      vertexReader: () => positionReader(mesh, morphs),
      skeleton: skin?.skeletonIn(skin.rootJoint),
    },
  };
}

/** Undefined for a mesh that draws no triangles. */
export function drawingOf(mesh: Mesh, matrices: Matrices, animates: boolean): Drawing | undefined {
  const { geometry } = mesh;
  const positions = geometry?.getVertexBuffer('position');
  const drawn = positions ? partsOf(mesh) : [];
  if (!geometry || !positions || drawn.length === 0) return undefined;
  const skin = skinOf(mesh, matrices);
  const form = (animates ? animatedForm : posedForm)(mesh, skin);
  // A mirror in a body's transform keeps its front. Babylon does that for a node's matrix, but not for a bone's or a
  // thin instance's, which turn the mesh inside out.
  const ridesOnMirror = animates && skin !== undefined && mirrors(skin.rootJoint);

  const shapeOf = (isMirrored: boolean): Shape => {
    const parts = drawn.map((part) => ({
      ...part,
      clockwise: (part.clockwise !== ridesOnMirror) !== (isMirrored && part.culls),
    }));
    const layout = parts.map(({ start, count, mode, clockwise }) => [start, count, mode, clockwise]);
    return {
      ...form,
      owner: geometry,
      key: [form.key, mesh.isUnIndexed || idOf(geometry.getIndexBuffer()), layout].join(' '),
      read: () => form.read(parts),
    };
  };
  const shapes: (Shape | undefined)[] = [];
  return {
    animates,
    rootJoint: skin?.rootJoint,
    shape: (isMirrored) => (shapes[+isMirrored] ??= shapeOf(isMirrored)),
  };
}

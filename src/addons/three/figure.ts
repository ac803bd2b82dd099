import type { BufferGeometry, Matrix4, Mesh as ThreeMesh, SkinnedMesh } from 'three';
import { idOf, type Shape } from '../binding/shape.js';
import { jointsIn, type Skeleton } from '../binding/skinning.js';
import { drawnRanges, restPositions, restShape, versionOf } from './shapes.js';

type Attribute = ReturnType<BufferGeometry['getAttribute']>;

const stateOf = (attribute: Attribute | null): string => `${idOf(attribute)}.${versionOf(attribute)}`;

/** A mesh that is followed as it moves. Only other triangles, or other joints for its vertices, make it another shape. */
export function animatedShape(object: ThreeMesh, skeleton?: Skeleton): Shape {
  const { geometry, morphTargetInfluences } = object;
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const ranges = drawnRanges(geometry, object.material);
  const morphs = (geometry.morphAttributes.position ?? []).flatMap((target, i): [Attribute, number][] =>
    morphTargetInfluences?.[i] ? [[target, morphTargetInfluences[i]]] : [],
  );
  const rig = skeleton ? [stateOf(skinIndex), stateOf(skinWeight), skeleton.jointCount] : [];
  const state = [
    stateOf(position),
    geometry.morphTargetsRelative,
    ...morphs.flatMap(([target, weight]) => [stateOf(target), weight]),
  ];
  return {
    ...restShape(geometry, ranges),
    key: [
      idOf(geometry),
      position.count,
      stateOf(geometry.index),
      ...rig,
      ...ranges.map(({ start, count }) => `${start}+${count}`),
    ].join(),
    revision: 0,
    figure: { state: state.join(), vertexReader: () => morphedPositions(geometry, morphs), skeleton },
  };
}

function morphedPositions(geometry: BufferGeometry, morphs: [Attribute, number][]): (vertex: number) => number[] {
  const readRest = restPositions(geometry);
  const restShare = geometry.morphTargetsRelative ? 1 : morphs.reduce((share, [, weight]) => share - weight, 1);
  return (vertex) => {
    const position = readRest(vertex);
    for (let axis = 0; axis < 3; axis++) position[axis] *= restShare;
    for (const [target, weight] of morphs) {
      position[0] += weight * target.getX(vertex);
      position[1] += weight * target.getY(vertex);
      position[2] += weight * target.getZ(vertex);
    }
    return position;
  };
}

/** `frame` is where the skeleton puts the vertices that are bound to its root alone, and is the body's space. */
export function skeletonOf(object: SkinnedMesh, frame: Matrix4): Skeleton {
  const { bones, boneInverses } = object.skeleton;
  const { skinIndex, skinWeight } = object.geometry.attributes;
  return {
    jointCount: bones.length,
    influencesOf: (vertex) =>
      Array.from({ length: skinIndex.itemSize }, (_, i) => [
        skinIndex.getComponent(vertex, i),
        skinWeight.getComponent(vertex, i),
      ]),
    readJoints() {
      const joints = bones.map(
        (bone, i) => bone.matrixWorld.clone().multiply(boneInverses[i]).multiply(object.bindMatrix).elements,
      );
      return jointsIn(frame.elements, [...joints, frame.elements]);
    },
  };
}

import type { Accessor, Node, Skin } from '@gltf-transform/core';
import { checksumOf, type Elements } from '../binding/checksum.js';
import { idOf, type Shape } from '../binding/shape.js';
import { jointsIn, type Skeleton } from '../binding/skinning.js';
import { influenceSets, morphs, morphWeights, positionsAfter } from './pose.js';
import { readSurfaces, surfacesOf } from './shapes.js';
import { isCollapsed, jointMatrix, skinOf } from './skin.js';
import type { Surface } from './topology.js';

/** Tells one state of an accessor from another. */
export type StateOf = (accessor: Accessor | null) => string;

/** For one walk. glTF-Transform keeps no count of edits, so each accessor is read through, once. */
export function accessorStates(): StateOf {
  const states = new Map<Accessor | null, string>();
  return (accessor) => {
    const array = accessor?.getArray() as Elements | null | undefined;
    const state =
      states.get(accessor) ?? (array ? `${accessor?.getNormalized()} ${array.length} ${checksumOf([array])}` : '');
    states.set(accessor, state);
    return state;
  };
}

/** A node that is followed as it moves. `frame` is the body's space, for a skin. */
export function animatedShape(node: Node, frame: Float64Array | undefined, stateOf: StateOf): Shape | undefined {
  const surfaces = surfacesOf(node);
  if (surfaces.length === 0) return undefined;
  const skin = skinOf(node);
  const weights = morphWeights(node);
  const keys = surfaces.map(({ primitive, positions }) => [
    idOf(primitive),
    positions.getCount(),
    primitive.getMode(),
    [primitive.getIndices(), ...(skin ? influenceSets(primitive).flat() : [])].map(stateOf),
  ]);
  const states = surfaces.map(({ primitive, positions }) => [
    stateOf(positions),
    primitive.listTargets().map((target, i) => (weights[i] ? stateOf(target.getAttribute('POSITION')) : '')),
  ]);
  return {
    owner: surfaces[0].positions,
    key: `${keys.join(' ')} ${skin?.listJoints().length}`,
    revision: 0,
    read: () => readSurfaces(surfaces, (surface) => positionsAfter(surface, [])),
    figure: {
      state: `${states.join(' ')} ${weights.join()}`,
      vertexReader: () =>
        acrossSurfaces(surfaces, (surface) => positionsAfter(surface, morphs(node, surface.primitive))),
      skeleton: skin && skeletonOf(node, skin, surfaces, frame),
    },
  };
}

/** For vertices that are numbered on through the surfaces. */
function acrossSurfaces<Value>(
  surfaces: Surface[],
  readerOf: (surface: Surface) => (vertex: number) => Value,
): (vertex: number) => Value {
  const readers = surfaces.map(readerOf);
  const counts = surfaces.map(({ positions }) => positions.getCount());
  return (vertex) => {
    let surface = 0;
    while (vertex >= counts[surface]) vertex -= counts[surface++];
    return readers[surface](vertex);
  };
}

function skeletonOf(node: Node, skin: Skin, surfaces: Surface[], frame: Float64Array | undefined): Skeleton {
  const joints = skin.listJoints();
  return {
    jointCount: joints.length,
    influencesOf: acrossSurfaces(
      surfaces,
      ({ primitive }) =>
        (vertex) =>
          influenceSets(primitive).flatMap(([numbers, weights]) => {
            const shares = weights.getElement<number[]>(vertex, []);
            return numbers.getElement<number[]>(vertex, []).map((joint, i): [number, number] => [joint, shares[i]]);
          }),
    ),
    readJoints() {
      const space = frame ?? node.getWorldMatrix();
      const own = isCollapsed(node) ? space : node.getWorldMatrix();
      return jointsIn(space, [...joints.map((joint, i) => jointMatrix(skin, joint, i)), own]);
    },
  };
}

// One small rig for each scene library. A square of side 2 hangs on the hip at x = 0, and another on the knee at
// x = 4, both at z = 0. The knee comes first among the joints, and the rig is bound away from the origin.
import { Document } from '@gltf-transform/core';
import * as THREE from 'three';
import { translation } from './transforms.js';

const SQUARE = [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1];
const squareAt = (x: number) => SQUARE.flatMap((value, i) => (i % 2 ? [value, 0] : value + x));
const POSITIONS = [...squareAt(0), ...squareAt(4)];
const perVertex = (ofHip: number[], ofKnee: number[]) => [...Array(6).fill(ofHip), ...Array(6).fill(ofKnee)].flat();
const JOINTS = perVertex([1, 0, 0, 0], [0, 0, 0, 0]);
const WEIGHTS = perVertex([1, 0, 0, 0], [1, 0, 0, 0]);

export function threeRig() {
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(POSITIONS, 3))
    .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(JOINTS, 4))
    .setAttribute('skinWeight', new THREE.Float32BufferAttribute(WEIGHTS, 4))
    .translate(0, 0, -2);
  const [hip, knee] = [new THREE.Bone().translateY(7), new THREE.Bone().translateX(4)];
  const mesh = new THREE.SkinnedMesh(geometry).translateZ(2);
  const rig = new THREE.Group().add(mesh, hip.add(knee));
  const scene = new THREE.Scene().add(rig);
  scene.updateMatrixWorld();
  mesh.bind(new THREE.Skeleton([knee, hip]));
  return { scene, rig, mesh, hip, knee };
}

export function gltfRig() {
  const document = new Document();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(POSITIONS)))
    .setAttribute('JOINTS_0', accessor('VEC4', Uint8Array.from(JOINTS)))
    .setAttribute('WEIGHTS_0', accessor('VEC4', Float32Array.from(WEIGHTS)));
  const knee = document.createNode().setTranslation([4, 0, 0]);
  const hip = document.createNode().setTranslation([0, 7, 0]).addChild(knee);
  const inverseBinds = accessor('MAT4', Float32Array.of(...translation(-4, -7, 0), ...translation(0, -7, 0)));
  const skin = document.createSkin().addJoint(knee).addJoint(hip).setInverseBindMatrices(inverseBinds);
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);
  const rig = document.createNode().addChild(node).addChild(hip);
  const scene = document.createScene().addChild(rig);
  return { document, scene, rig, node, hip, knee };
}

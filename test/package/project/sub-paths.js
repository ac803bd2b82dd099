import { Document } from '@gltf-transform/core';
import { createWorld } from 'octohit';
import { Character } from 'octohit/character';
import { Combat } from 'octohit/combat';
import { pointHitsBox } from 'octohit/geometry';
import { addDocument } from 'octohit/gltf';
import { createSwarm } from 'octohit/swarm';
import { addObject } from 'octohit/three';
import { findVisibleBodies } from 'octohit/visibility';
import { createSceneShader } from 'octohit/wgsl';
import { BoxGeometry, Matrix4, Mesh } from 'three';

const document = new Document();
const positions = document
  .createAccessor()
  .setType('VEC3')
  .setArray(Float32Array.of(0, 0, 0, 4, 0, 0, 0, 4, 0));
const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
document.createScene().addChild(document.createNode().setMesh(mesh));

const world = await createWorld();
addDocument(world, document);
addObject(world, new Mesh(new BoxGeometry()));
console.log(
  JSON.stringify({
    contacts: (await world.findContacts()).length,
    character: new Character(world, { radius: 1, height: 2, position: [0, 9, 0] }).move([1, 0, 0]).travel,
    combat: typeof Combat,
    sceneShader: typeof createSceneShader,
    swarm: (await createSwarm(world).step(1)).count,
    visible: [...findVisibleBodies(world, new Matrix4().elements)],
    inBox: pointHitsBox([1, 1, 1], { min: [0, 0, 0], max: [1, 2, 3] }),
  }),
);

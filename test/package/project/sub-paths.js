import { Document } from '@gltf-transform/core';
import { createWorld } from 'octohit';
import { Combat } from 'octohit/combat';
import { addDocument } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import { BoxGeometry, Mesh } from 'three';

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
console.log(JSON.stringify({ contacts: (await world.findContacts()).length, combat: typeof Combat }));

// What the suites of the bindings share.
import { Document } from '@gltf-transform/core';
import { expect } from 'chai';
import * as THREE from 'three';

export const rounded = (value: number) => Math.round(value * 1e4) / 1e4 + 0;

/** The hit, or undefined, of a cast down the z axis at each x. */
export async function castDown(world, places: number[], y = 0.25) {
  const ends = (z: number) => places.flatMap((x) => [x, y, z]);
  const hits = [...(await world.castSegments({ start: ends(100), end: ends(-100) }))];
  return places.map((_, i) => hits.find((hit) => hit.query === i));
}

/** `tops` gives the height expected at each x, or null for a miss. */
export async function expectTops(world, tops: Record<number, number | null>) {
  const places = Object.keys(tops).map(Number);
  const hits = await castDown(world, places);
  expect(Object.fromEntries(hits.map((hit, i) => [places[i], hit ? rounded(hit.point[2]) : null]))).to.deep.equal(tops);
}

/** When a moving body first comes within 0.5 of a shot that waits at x. */
export async function timeOfTouch(world, x: number) {
  const point = [x, 0.25, 0];
  const [hit] = await world.castSegments({ start: point, end: point, radius: 0.5, moving: true });
  return hit ? rounded(hit.fraction) : null;
}

export const cubeGeometry = (side: number) => new THREE.BoxGeometry(side, side, side);
export const at = (x: number) => new THREE.Matrix4().setPosition(x, 0, 0);

export function documentOf(positions, indices, mode = 4) {
  const document = new Document();
  const floats = (numbers) => document.createAccessor().setType('VEC3').setArray(Float32Array.from(numbers));
  const primitive = document.createPrimitive().setMode(mode).setAttribute('POSITION', floats(positions));
  primitive.setIndices(document.createAccessor().setArray(indices));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  return { document, scene: document.createScene().addChild(node), node, primitive, floats };
}

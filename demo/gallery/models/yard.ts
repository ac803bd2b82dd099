import {
  BoxGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshLambertMaterial,
  SphereGeometry,
} from 'three/webgpu';
import type { BufferGeometry } from 'three/webgpu';

const [SAND, STONE, CLAY, WOOD, LEAF, TEAL, BRICK] = [
  0xb9a888, 0xd8d2c4, 0xb5593c, 0x8a6238, 0x4f8a4b, 0x3d8f96, 0xc98f6d,
];

/** A walled yard of 30 by 30 with a terrace, stairs, a ramp, a pavilion, crates and trees. Its ground is at y = 0. */
export function createYard(): Group {
  const yard = new Group();
  const materials = new Map<number, MeshLambertMaterial>();
  function add(geometry: BufferGeometry, color: number, x: number, y: number, z: number): Mesh {
    if (!materials.has(color)) materials.set(color, new MeshLambertMaterial({ color }));
    const mesh = new Mesh(geometry, materials.get(color));
    mesh.position.set(x, y, z);
    mesh.castShadow = mesh.receiveShadow = true;
    yard.add(mesh);
    return mesh;
  }

  add(new BoxGeometry(31, 1, 31), SAND, 0, -0.5, 0);
  for (const side of [-15, 15]) {
    add(new BoxGeometry(31, 3, 1), BRICK, 0, 1.5, side);
    add(new BoxGeometry(1, 3, 29), BRICK, side, 1.5, 0);
  }
  add(new BoxGeometry(16, 1.5, 9.5), STONE, 0, 0.75, -9.75);
  for (let step = 1; step < 6; step++)
    add(new BoxGeometry(5, 0.25 * step, 0.5), STONE, 0, 0.125 * step, -2.25 - 0.5 * step);
  add(new BoxGeometry(5.2, 0.2, 3), WOOD, 10.45, 0.65, -7.5).rotation.z = -0.29;

  for (let i = 0; i < 8; i++) {
    const angle = ((i + 0.5) * Math.PI) / 4;
    add(new CylinderGeometry(0.2, 0.25, 3, 16), STONE, 3 * Math.cos(angle), 3, 3 * Math.sin(angle) - 10);
  }
  add(new ConeGeometry(4, 2, 8), CLAY, 0, 5.5, -10).rotation.y = Math.PI / 8;
  add(new SphereGeometry(0.8, 32, 16), TEAL, 0, 2.3, -10);

  const crates = [
    [-5, 0.6, 2],
    [-6.4, 0.6, 2.5],
    [-5.7, 1.8, 2.2],
    [6, 0.6, 0],
    [7.5, 0.6, 6],
    [-2.5, 0.6, 8],
  ];
  crates.forEach(([x, y, z], i) => (add(new BoxGeometry(1.2, 1.2, 1.2), WOOD, x, y, z).rotation.y = 0.4 * i));
  for (const [x, z] of [
    [-11.5, -10],
    [-11, -2],
    [11.5, 1],
    [-11, 10],
    [11, 11],
  ]) {
    add(new CylinderGeometry(0.2, 0.3, 2, 10), WOOD, x, 1, z);
    for (const tier of [0, 1, 2]) add(new ConeGeometry(2 - 0.5 * tier, 2, 10), LEAF, x, 2.8 + 1.1 * tier, z);
  }
  return yard;
}

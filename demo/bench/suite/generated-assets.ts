import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Matrix4,
  PlaneGeometry,
  SphereGeometry,
  TorusGeometry,
  TorusKnotGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { between, seed } from './random.js';
import { mergeParts } from './shapes.js';
import type { Assembly, Assets, Shape } from './types.js';

export const merge = (geometries: BufferGeometry[]): Shape =>
  mergeParts(
    geometries.map(({ attributes, index }) => ({ positions: attributes.position.array, indices: index?.array ?? [] })),
  );

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: Math.ceil(count) }, (_, index) => make(index));

/** The same smooth closed surface at any resolution. */
export function knot(triangles: number): Shape {
  const around = Math.max(3, Math.round(Math.sqrt(triangles / 16)));
  return merge([new TorusKnotGeometry(30, 11, Math.round(triangles / around / 2), around)]);
}

/** The same with its seams made exact. */
function closedKnot(triangles: number): Shape {
  const { positions, indices } = knot(triangles);
  return { positions: positions.map((x) => Math.round(x * 256) / 256), indices };
}

/** Storeys of large slabs, walls and pillars, with small, finely divided ornaments. */
function level(size: number): Shape {
  seed(11);
  const place = (geometry: BufferGeometry, height: number): BufferGeometry =>
    geometry.translate(between(-34, 34), 9 * Math.floor(between(0, 4)) + height, between(-26, 26));
  return merge([
    new BoxGeometry(78, 36, 60).translate(0, 18, 0),
    ...times(24, () => place(new BoxGeometry(between(8, 24), 0.5, between(8, 24)), 0.3)),
    ...times(60, (i) => place(new BoxGeometry(between(4, 14), 8, 0.5).rotateY((i * Math.PI) / 2), 4.5)),
    ...times(80, () => place(new CylinderGeometry(0.5, 0.6, 8, 16), 4.5)),
    ...times(150 * size, () => place(new SphereGeometry(between(0.2, 0.8), 16, 12), between(1, 7))),
  ]);
}

/** Houses and trees on a ground slab ten times as wide as the town. */
function town(size: number): Shape {
  seed(12);
  const place = (geometry: BufferGeometry, height: number): BufferGeometry =>
    geometry.rotateY(between(0, Math.PI)).translate(between(-95, 95), height, between(-95, 95));
  return merge([
    new BoxGeometry(2048, 1, 2048).translate(0, -0.5, 0),
    ...times(60, () => place(new BoxGeometry(between(5, 12), between(6, 16), between(5, 12), 4, 4, 4), 3)),
    ...times(120 * size, () => place(new SphereGeometry(between(1, 2.5), 10, 8), 4)),
  ]);
}

/** An open floor with walls, pillars, ramps and flights of stairs. `detail` divides the floor and the pillars. */
function yard(detail: number): Shape {
  seed(13);
  const place = (geometry: BufferGeometry): BufferGeometry =>
    geometry.rotateY(between(0, 2 * Math.PI)).translate(between(-30, 30), 0, between(-30, 30));
  const stairs = (): BufferGeometry =>
    mergeGeometries(times(6, (i) => new BoxGeometry(3, 0.25 * (i + 1), 0.5).translate(0, 0.125 * (i + 1), 0.5 * i)));
  return merge([
    new PlaneGeometry(70, 70, detail, detail).rotateX(-Math.PI / 2),
    ...times(40, () => place(new BoxGeometry(between(4, 10), 3, 0.4).translate(0, 1.5, 0))),
    ...times(60, () => place(new CylinderGeometry(0.25, 0.25, 3, 3 + Math.ceil(detail / 4)).translate(0, 1.5, 0))),
    ...times(20, () => place(new BoxGeometry(3, 0.2, 8).rotateX(between(0.1, 0.6)))),
    ...times(20, () => place(stairs())),
  ]);
}

/** A hull with thin wings, two engines and a ring: concave, and about ten units long. */
function ship(length: number, span: number, segments: number): Shape {
  const lengthwise = (geometry: BufferGeometry): BufferGeometry => geometry.rotateX(Math.PI / 2);
  return merge([
    lengthwise(new CapsuleGeometry(1, length - 2, segments / 2, segments, segments / 2)),
    new BoxGeometry(span, 0.2, 2.5, 6, 1, 3).translate(0, 0, -1),
    new TorusGeometry(1.6, 0.25, segments / 2, segments).translate(0, 0, -length / 3),
    ...[-1, 1].map((side) =>
      lengthwise(new CylinderGeometry(0.3, 0.5, 4, segments, 2)).translate((side * span) / 2, 0, -1),
    ),
  ]);
}

/** A chain of 17 links in metres. Neighbours cut into each other, clear by a little or hang loose, in turn. */
function chain(size: number): Assembly {
  const around = Math.max(6, Math.round(32 * Math.sqrt(size)));
  const link = merge([new TorusGeometry(0.03, 0.006, around, 4 * around)]);
  const pitches = [0.0495, 0.046, 0.036];
  let x = 0;
  const poses = times(17, (i) => {
    x += pitches[i % pitches.length];
    return new Matrix4().makeRotationX(1.5 * i).setPosition(x, 0, 0).elements;
  });
  const links = poses.map((_, i) => Math.floor(i / 3));
  const joints = poses.filter((_, i) => i > 0 && i % 3 === 0);
  return { shapes: poses.map(() => link), poses: new Float64Array(poses.flat()), links, joints };
}

/** A knot as large as the arm's wrist, in metres. */
function wrist(size: number): Shape {
  const { positions, indices } = knot(54_000 * size);
  return { positions: positions.map((x) => x / 1300), indices };
}

/** Stand-ins with about the extents and, at size 1, the triangle counts of the real meshes; the assembly has fewer. */
export function generatedAssets(size: number): Assets {
  const ships = [ship(10, 5, 10), ship(10, 10, 18), ship(18, 7, 24), ship(11, 5, 44)];
  return {
    description: 'generated',
    level: () => Promise.resolve(level(size)),
    town: () => Promise.resolve(town(size)),
    dragon: () => Promise.resolve(knot(870_000 * size)),
    grounds: () =>
      Promise.resolve({
        dungeon: yard(Math.ceil(50 * Math.sqrt(size))),
        level: yard(Math.ceil(150 * Math.sqrt(size))),
      }),
    ships: () => Promise.resolve(ships),
    assembly: () => Promise.resolve(chain(size)),
    casting: () => Promise.resolve(closedKnot(10_000 * size)),
    wrist: () => Promise.resolve(wrist(size)),
  };
}

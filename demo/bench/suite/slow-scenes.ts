// Ordinary input on which a plain tree search falls off a cliff. `size` scales the numbers of triangles, bodies and casts.
import {
  Box3,
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Euler,
  Matrix4,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import { merge } from './generated-assets.js';
import { between, pointsIn, posesIn, seed } from './random.js';
import { scaled } from './scenes.js';
import type { CastJob, ClearanceJob, ContactJob, ImpactJob, Scene, Shape } from './types.js';

const IN_PLACE = new Matrix4();

const posesOf = (matrices: Matrix4[]): Float64Array => new Float64Array(matrices.flatMap(({ elements }) => elements));
const inPlace = (...shapes: Shape[]): Scene => ({ shapes, poses: posesOf(shapes.map(() => IN_PLACE)) });
const movedTo = (x: number, y: number, z: number): Matrix4 => new Matrix4().makeTranslation(x, y, z);
const boxOf = (min: number[], max: number[]): Box3 => new Box3(new Vector3(...min), new Vector3(...max));

/** A fixture in place, and copies of one shape around it. */
function around(fixture: Shape, shape: Shape, poses: ArrayLike<number>): Scene {
  const copies = Array<Shape>(poses.length / 16).fill(shape);
  return { shapes: [fixture, ...copies], poses: new Float64Array([...IN_PLACE.elements, ...Array.from(poses)]) };
}

function sphere(radius: number, triangles: number): Shape {
  const rings = Math.max(6, Math.round(Math.sqrt(triangles / 4) + 0.5));
  return merge([new SphereGeometry(radius, 2 * rings, rings)]);
}

/** A square in the plane z = 0. */
function sheet(side: number, triangles: number): Shape {
  const cells = Math.ceil(Math.sqrt(triangles / 2));
  return merge([new PlaneGeometry(side, side, cells, cells)]);
}

/** Open at both ends and along y, of triangles that run its whole length, as CAD programs export it. */
function tube(radius: number, length: number, triangles: number): BufferGeometry {
  return new CylinderGeometry(radius, radius, length, Math.max(64, Math.round(triangles / 2)), 1, true);
}

/** Many small triangles against a few large ones: poses of a part, each checked against a table top alone. */
export function table(part: Shape, size: number): ContactJob {
  seed(21);
  const top = merge([new BoxGeometry(1.2, 1.2, 0.02).translate(0, 0, -0.01)]);
  const poses = posesIn(boxOf([-0.5, -0.5, 0], [0.5, 0.5, 0.05]), scaled(2000, size));
  return { kind: 'contact', scene: around(top, part, poses), againstFirst: true };
}

/** Every triangle is about as near to the other surface as the nearest, and the distance is far beyond `within`. */
export function shells(triangles: number): ClearanceJob {
  return { kind: 'clearance', scene: inPlace(sphere(1, triangles), sphere(1.1, triangles)), within: 0.001 };
}

/** Props among the loose pieces of one mesh, any of which might be inside a prop. */
export function pieces(size: number): ClearanceJob {
  seed(22);
  const count = scaled(100_000, size);
  const side = Math.sqrt(count);
  const centers = pointsIn(boxOf([0, 0, 0], [side, side, 0]), count);
  const corners = [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1];
  const faces = [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2];
  const rubble = {
    positions: new Float32Array(12 * count).map(
      (_, i) => centers[3 * Math.floor(i / 12) + (i % 3)] + 0.1 * corners[i % 12],
    ),
    indices: new Uint32Array(12 * count).map((_, i) => 4 * Math.floor(i / 12) + faces[i % 12]),
  };
  const poses = posesIn(boxOf([0, 0, 0.6], [side, side, 0.8]), scaled(200, size));
  return { kind: 'clearance', scene: around(rubble, sphere(0.5, 200), poses), within: 0.5, againstFirst: true };
}

/** Every triangle ties for the nearest. */
export function plates(size: number): ClearanceJob {
  const plate = sheet(100, 200_000 * size);
  const scene = { shapes: [plate, plate], poses: posesOf([IN_PLACE, movedTo(0, 0, 5)]) };
  return { kind: 'clearance', scene, within: 10 };
}

/** The surface moves far and fast, but never toward the bore. */
export function shaft(size: number): ImpactJob {
  const { shapes, poses } = inPlace(merge([tube(10.05, 20, 2000 * size)]), merge([tube(10, 20, 2000 * size)]));
  const turned = posesOf([IN_PLACE, new Matrix4().makeRotationY(Math.PI / 2)]);
  return { kind: 'impact', scene: { shapes, poses: turned }, previous: poses };
}

/** Balls that roll a millimetre above a floor, in metres. */
export function rolling(size: number): ImpactJob {
  seed(23);
  const [radius, turn] = [0.5, 0.5];
  const [floor, ball] = [sheet(50, 10_000 * size), sphere(radius, 2000 * size)];
  const from = Array.from({ length: scaled(100, size) }, () =>
    movedTo(between(-24, 24), between(-24, 24), radius + 0.001).multiply(
      new Matrix4().makeRotationZ(between(0, 2 * Math.PI)),
    ),
  );
  const roll = new Matrix4().makeRotationY(turn).setPosition(radius * turn, 0, 0);
  const to = from.map((pose) => pose.clone().multiply(roll));
  const previous = around(floor, ball, posesOf(from)).poses;
  return { kind: 'impact', scene: around(floor, ball, posesOf(to)), previous, againstFirst: true };
}

/** Long diagonal triangles, each of whose boxes holds much of the mesh. */
export function pipe(size: number): CastJob {
  seed(24);
  const tilt = new Matrix4().makeRotationFromEuler(new Euler(Math.PI / 4, 0, Math.asin(Math.sqrt(1 / 3))));
  const count = scaled(2000, size);
  const [start, end] = [new Float32Array(3 * count), new Float32Array(3 * count)];
  for (let cast = 0; cast < count; cast++) {
    const across = new Matrix4().makeRotationY(between(0, 2 * Math.PI)).premultiply(tilt);
    const [aside, along] = [between(-1.2, 1.2), between(-10, 10)];
    new Vector3(-3, along, aside).applyMatrix4(across).toArray(start, 3 * cast);
    new Vector3(3, along, aside).applyMatrix4(across).toArray(end, 3 * cast);
  }
  return {
    kind: 'cast',
    scene: inPlace(merge([tube(1, 20, 10_000 * size).applyMatrix4(tilt)])),
    start,
    end,
    radius: 0,
  };
}

/** Large spheres that come down on a fine floor so gently that many triangles tie for the first touch. */
export function boulders(size: number): CastJob {
  seed(25);
  const [radius, count] = [5, scaled(200, size)];
  const start = pointsIn(boxOf([-45, -45, radius], [-40, 45, radius + 0.0001]), count);
  const end = pointsIn(boxOf([40, -45, radius - 0.00002], [45, 45, radius + 0.00008]), count);
  return { kind: 'cast', scene: inPlace(sheet(100, 100_000 * size)), start, end, radius };
}

/** A crate that covers half a fine floor slides, and is pushed into it. It is flush, or sunk in the floor's ripples. */
export function footing(triangles: number, isRippled: boolean): CastJob {
  const floor = sheet(2, triangles);
  const { positions: p } = floor;
  for (let at = 0; isRippled && at < p.length; at += 3)
    p[at + 2] = 0.004 * Math.sin(37 * p[at] + 5 * p[at + 1]) * Math.sin(29 * p[at + 1]);
  const [crate, z] = [0.75, isRippled ? 0.6875 : 0.75];
  const start = new Float32Array([0, 0, z, 0, 0, z]);
  const end = new Float32Array([0.2, 0.1, z, 0.1, 0, z - 0.25]);
  return { kind: 'cast', scene: inPlace(floor), start, end, radius: 0, crate };
}

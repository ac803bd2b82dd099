import { Box3, Sphere, Vector3 } from 'three';
import { knot } from './generated-assets.js';
import { posesIn, seed } from './random.js';
import { scaled } from './scenes.js';
import type { OverlapJob, Shape } from './types.js';

const BLAST_RADIUS = 10;
const CAUGHT = 22;
const SPARED = 200;
const PROP_TRIANGLES = 4000;
/** Makes the knot about two units across. */
const PROP_SCALE = 1 / 56;
const YARD = new Box3().setFromCenterAndSize(new Vector3(), new Vector3().setScalar(4 * BLAST_RADIUS));

/** The least and the greatest distance of a shape's vertices from its origin. */
function reachOf({ positions }: Shape): [number, number] {
  const lengths = Array.from({ length: positions.length / 3 }, (_, i) =>
    new Vector3().fromArray(positions, 3 * i).length(),
  );
  return [Math.min(...lengths), Math.max(...lengths)];
}

function posesWhere(count: number, isWanted: (place: Vector3) => boolean): number[] {
  const poses: number[] = [];
  while (poses.length < 16 * count) {
    const pose = posesIn(YARD, 1);
    if (isWanted(new Vector3().fromArray(pose, 12))) poses.push(...pose);
  }
  return poses;
}

/** An explosion among props. Most of those that it catches are wholly inside it, and some lie across its surface. */
export function blast(size: number): OverlapJob {
  seed(6);
  const { positions, indices } = knot(PROP_TRIANGLES);
  const prop = { positions: positions.map((x) => PROP_SCALE * x), indices };
  const [nearest, farthest] = reachOf(prop);
  const [caught, near] = [-nearest, farthest].map((reach) => new Sphere(new Vector3(), BLAST_RADIUS + reach));
  const poses = new Float32Array([
    ...posesWhere(CAUGHT, (place) => caught.containsPoint(place)),
    ...posesWhere(scaled(SPARED, size), (place) => !near.containsPoint(place)),
  ]);
  const scene = { shapes: Array<Shape>(poses.length / 16).fill(prop), poses };
  return { kind: 'overlap', scene, center: new Float32Array(3), radius: BLAST_RADIUS };
}

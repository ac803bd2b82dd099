import { boxArea } from '../../tree/box.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { lowestBit, MAX_DEPTH } from '../../tree/node-layout.js';
import type { Body } from '../../scene/body.js';
import { TRANSLATION } from '../../geometry/pose.js';
import { ROOT, type Probe } from '../../tree/walk.js';

/** Puts boxes of one body to the octree of another. */
export interface Lens {
  readonly probe: Probe;
  /** Gives the probe the shape of the box at `at`. */
  aim(boxes: Float64Array, at: number): void;
}

/** Turns a map between two meshes' own spaces into one between their stored spaces. */
export function toStoredMap(map: Float64Array, from: MeshData, to: MeshData): void {
  const [x, y, z] = from.offset;
  for (let i = 0; i < 3; i++)
    map[TRANSLATION + i] += map[3 * i] * x + map[3 * i + 1] * y + map[3 * i + 2] * z - to.offset[i];
}

/** Writes the axis-aligned box round the mapped box at `at`, wider by `pad` along each axis. */
export function mapBox(map: Float64Array, boxes: Float64Array, at: number, pad: Float64Array, out: Float64Array): void {
  const hx = (boxes[at + 3] - boxes[at]) / 2,
    hy = (boxes[at + 4] - boxes[at + 1]) / 2,
    hz = (boxes[at + 5] - boxes[at + 2]) / 2;
  const x = boxes[at] + hx,
    y = boxes[at + 1] + hy,
    z = boxes[at + 2] + hz;
  for (let i = 0; i < 3; i++) {
    const mx = map[3 * i],
      my = map[3 * i + 1],
      mz = map[3 * i + 2];
    const centre = mx * x + my * y + mz * z + map[TRANSLATION + i];
    const half = Math.abs(mx) * hx + Math.abs(my) * hy + Math.abs(mz) * hz + pad[i];
    out[i] = centre - half;
    out[3 + i] = centre + half;
  }
}

const CAPACITY = 16 * MAX_DEPTH;

/** Goes through the pairs of leaves of two octrees that may be within the probes' limit, opening the larger node first. */
export class PairWalk {
  /** The leaves that `next` found. */
  leafA = 0;
  leafB = 0;
  private readonly ontoA: Lens;
  private readonly ontoB: Lens;
  /** A node's index times eight plus a slot, or ROOT. */
  private readonly placesA = new Int32Array(CAPACITY);
  private readonly placesB = new Int32Array(CAPACITY);
  private readonly keys = new Float64Array(CAPACITY);
  private readonly boxes = new Float64Array(12);
  private size = 0;

  constructor(ontoA: Lens, ontoB: Lens) {
    this.ontoA = ontoA;
    this.ontoB = ontoB;
  }

  set limit(limit: number) {
    this.ontoA.probe.limit = this.ontoB.probe.limit = limit;
  }

  start(): void {
    this.placesA[0] = this.placesB[0] = ROOT;
    this.keys[0] = 0;
    this.size = 1;
  }

  next(a: Body, b: Body): boolean {
    const { placesA, placesB, keys, boxes } = this;
    const areaRatio = (b.stretch / a.stretch) ** 2;
    while (this.size > 0) {
      const bottom = --this.size;
      if (keys[bottom] > this.ontoA.probe.limit) continue;
      const placeA = placesA[bottom],
        placeB = placesB[bottom],
        floor = keys[bottom];
      const childA = placeA === ROOT ? 0 : a.mesh.nodes.child(placeA >> 3, placeA & 7);
      const childB = placeB === ROOT ? 0 : b.mesh.nodes.child(placeB >> 3, placeB & 7);
      if (childA < 0 && childB < 0) {
        this.leafA = ~childA;
        this.leafB = ~childB;
        return true;
      }
      writeBox(a.mesh, placeA, boxes, 0);
      writeBox(b.mesh, placeB, boxes, 6);
      const opensA = childB < 0 || (childA >= 0 && boxArea(boxes, 0) >= areaRatio * boxArea(boxes, 6));
      const lens = opensA ? this.ontoA : this.ontoB;
      const node = opensA ? childA : childB;
      lens.aim(boxes, opensA ? 6 : 0);
      for (let passed = lens.probe.test((opensA ? a : b).mesh.nodes, node); passed !== 0; passed &= passed - 1) {
        const slot = lowestBit(passed);
        const key = Math.max(lens.probe.keys[slot], floor);
        let at = this.size++;
        for (; at > bottom && keys[at - 1] < key; at--) {
          keys[at] = keys[at - 1];
          placesA[at] = placesA[at - 1];
          placesB[at] = placesB[at - 1];
        }
        keys[at] = key;
        placesA[at] = opensA ? 8 * node + slot : placeA;
        placesB[at] = opensA ? placeB : 8 * node + slot;
      }
    }
    return false;
  }
}

function writeBox(mesh: MeshData, place: number, out: Float64Array, into: number): void {
  if (place !== ROOT) mesh.nodes.childBox(place >> 3, place & 7, out, into);
  else for (let i = 0; i < 6; i++) out[into + i] = mesh.box[i];
}

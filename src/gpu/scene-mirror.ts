import type { MeshData } from '../mesh/mesh-data.js';
import { BODY_NODE_WORDS } from '../mesh/node-layout.js';
import type { Scene } from '../scene/scene.js';
import { writeBodyRows, writeMotionRows, type Rows } from './body-rows.js';
import { largestBinding, SizedBuffer, type Traffic } from './buffers.js';
import { BODY, MOTION, ROW_BYTES } from './layout.js';
import { MeshStore, octreeRows, triangleRows } from './mesh-store.js';

const BODY_WORDS = 4 * BODY.BODY_ROWS;
const MOTION_WORDS = 4 * MOTION.MOTION_ROWS;
const SLOT_BYTES = 4 * (BODY_WORDS + MOTION_WORDS);
/** Changes that are at most this many records apart go up in one write. */
const NEAR = 2;

/** What would not fit the device if a body with this mesh and index joined the scene, or undefined. */
export function findMisfit(device: GPUDevice, scene: Scene, mesh: MeshData, index: number): string | undefined {
  const limit = largestBinding(device);
  const needs: [string, number][] = [[`${index + 1} bodies`, (index + 1) * SLOT_BYTES]];
  if (!scene.meshUses.has(mesh)) {
    const bytes = (rowsOf: (mesh: MeshData) => number): number => {
      let rows = rowsOf(mesh);
      for (const held of scene.meshUses.keys()) rows += rowsOf(held);
      return ROW_BYTES * rows;
    };
    needs.push(["the world's triangles", bytes(triangleRows)], ["the world's octrees", bytes(octreeRows)]);
  }
  const misfit = needs.find(([, bytes]) => bytes > limit);
  const name =
    device.limits.maxBufferSize < device.limits.maxStorageBufferBindingSize
      ? 'maxBufferSize'
      : 'maxStorageBufferBindingSize';
  return misfit && `${misfit[0]} would take ${misfit[1]} bytes, but the device's ${name} allows ${limit}`;
}

/** The GPU's copy of a scene. Bringing it up to date uploads only what has changed. */
export class SceneMirror {
  readonly meshes: MeshStore;
  readonly tree: SizedBuffer;
  /** The bodies' rows, then from `firstMotion` those of their motions. */
  readonly bodies: SizedBuffer;
  firstMotion = 0;
  private source: Scene | undefined;
  private meshVersion = -1;
  private allBodiesAreStale = true;
  private rows: Rows = { words: new Uint32Array(0), floats: new Float32Array(0) };

  constructor(device: GPUDevice, traffic: Traffic) {
    this.meshes = new MeshStore(device, traffic);
    this.tree = new SizedBuffer(device, 'body tree', traffic);
    this.bodies = new SizedBuffer(device, 'bodies', traffic);
  }

  get buffers(): GPUBuffer[] {
    return [this.meshes.octrees, this.meshes.triangles, this.tree, this.bodies].map(({ buffer }) => buffer);
  }

  update(scene: Scene): void {
    const isNew = scene !== this.source;
    this.updateMeshes(scene);
    const { nodes, nodeCount, changedNodes } = scene.tree;
    const staleNodes = changedNodes.drain();
    const isTreeLost = this.tree.fit(4 * BODY_NODE_WORDS * nodeCount) || isNew || this.allBodiesAreStale;
    // A tree that was built again may have fewer nodes than were changed before.
    const live = isTreeLost ? countTo(nodeCount) : staleNodes.filter((node) => node < nodeCount);
    writeRuns(this.tree, nodes.words, 0, BODY_NODE_WORDS, live);
    this.updateBodies(scene);
  }

  /** Frees the meshes that the scene no longer uses, and uploads those that are new. */
  updateMeshes(scene: Scene): void {
    if (scene === this.source && scene.meshVersion === this.meshVersion) return;
    if (this.meshes.hold(scene.meshUses) || scene !== this.source) this.allBodiesAreStale = true;
    this.source = scene;
    this.meshVersion = scene.meshVersion;
  }

  private updateBodies({ bodies, changedBodies }: Scene): void {
    let stale = changedBodies.drain();
    if (this.bodies.fit(bodies.length * SLOT_BYTES) || this.rows.words.length === 0) {
      const words = new Uint32Array(this.bodies.size / 4);
      this.rows = { words, floats: new Float32Array(words.buffer) };
      this.firstMotion = Math.floor(this.bodies.size / SLOT_BYTES) * BODY.BODY_ROWS;
      this.allBodiesAreStale = true;
    }
    if (this.allBodiesAreStale) stale = countTo(bodies.length);
    this.allBodiesAreStale = false;
    const { rows } = this;
    const moving: number[] = [];
    for (const index of stale) {
      const body = bodies.get(index);
      const place = body && body.mesh.solidCount > 0 ? this.meshes.places.get(body.mesh) : undefined;
      if (!body || !place) {
        rows.words.fill(0, index * BODY_WORDS, (index + 1) * BODY_WORDS);
        continue;
      }
      writeBodyRows(body, place, rows, index * BODY_WORDS);
      if (!body.previous) continue;
      writeMotionRows(body, rows, 4 * this.firstMotion + index * MOTION_WORDS);
      moving.push(index);
    }
    writeRuns(this.bodies, rows.words, 0, BODY_WORDS, stale);
    writeRuns(this.bodies, rows.words, 4 * this.firstMotion, MOTION_WORDS, moving);
  }
}

function countTo(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

/** Uploads the listed records of `words`, which start at `first` and are `stride` long. */
function writeRuns(
  buffer: SizedBuffer,
  words: Uint32Array<ArrayBuffer>,
  first: number,
  stride: number,
  records: number[],
): void {
  const sorted = new Uint32Array(records).sort();
  for (let from = 0, last = 0; last < sorted.length; last++) {
    if (last + 1 < sorted.length && sorted[last + 1] - sorted[last] <= NEAR + 1) continue;
    const at = first + sorted[from] * stride;
    buffer.write(4 * at, words.subarray(at, first + (sorted[last] + 1) * stride));
    from = last + 1;
  }
}

import type { Body } from '../scene/body.js';
import type { Scene } from '../scene/scene.js';
import { ViewProbe } from './visibility-probe.js';
import type { View, VisibleTriangles } from './visibility-types.js';
import { DONE, Walk } from './walk.js';

/** Goes through the leaves in view, of one body at a time. */
class Viewer {
  readonly world = new ViewProbe();
  private readonly local = new ViewProbe();
  private readonly octreeWalk = new Walk(this.local);
  private readonly mask: number;

  constructor(view: View) {
    this.mask = view.mask;
    this.world.setView(view);
  }

  /** Starts on a body's octree: its first leaf in view, or DONE. */
  firstLeaf(body: Body): number {
    if ((body.layers & this.mask) === 0) return DONE;
    this.local.setFrom(this.world, body);
    this.octreeWalk.start();
    return this.nextLeaf(body);
  }

  nextLeaf(body: Body): number {
    return this.octreeWalk.next(body.mesh.nodes);
  }
}

/** The ids of the bodies that have a leaf in view, rising. */
export function findVisibleBodies(scene: Scene, view: View): Uint32Array<ArrayBuffer> {
  const viewer = new Viewer(view);
  const { nodes } = scene.tree;
  const ids: number[] = [];
  const walk = new Walk(viewer.world);
  walk.start();
  for (let index = walk.next(nodes); index !== DONE; index = walk.next(nodes)) {
    const body = scene.bodies.at(index);
    if (viewer.firstLeaf(body) !== DONE) ids.push(body.id);
  }
  return Uint32Array.from(ids).sort();
}

/** The triangles of a body's leaves in view. A body that is gone has none. */
export function findVisibleTriangles(
  body: Body | undefined,
  view: View,
  given: ArrayLike<number> | undefined,
): VisibleTriangles {
  const viewer = new Viewer(view);
  const found: number[] = [];
  if (body) {
    for (let leaf = viewer.firstLeaf(body); leaf !== DONE; leaf = viewer.nextLeaf(body)) {
      const first = leaf >> 2;
      for (let i = first; i < first + (leaf & 3); i++) found.push(body.mesh.numbers[i]);
    }
  }
  // The caller's order keeps whatever was done for the vertex cache and for blending.
  const triangles = new Uint32Array(found).sort();
  const needed = 3 * ((triangles.at(-1) ?? -1) + 1);
  if (given && given.length < needed) {
    throw new RangeError(`indices has ${given.length} numbers, but triangle ${needed / 3 - 1} is in view`);
  }
  const indices = new Uint32Array(3 * triangles.length);
  for (let i = 0; i < triangles.length; i++) {
    for (let corner = 0; corner < 3; corner++) {
      const entry = 3 * triangles[i] + corner;
      indices[3 * i + corner] = given ? given[entry] : entry;
    }
  }
  return { count: triangles.length, triangles, indices };
}

import { DONE, Walk } from '../../tree/walk.js';
import type { Mat4Like } from '../../geometry/types.js';
import { checkArray, readId } from '../../base/checks.js';
import { Body } from '../../scene/body.js';
import { BodyWalk } from '../../scene/body-walk.js';
import type { BodyId } from '../../scene/types.js';
import type { World } from '../../world/types.js';
import { engineOf } from '../../world/world.js';
import { readView } from './read-view.js';
import type { View, VisibilityOptions, VisibleTriangles, VisibleTrianglesOptions } from './types.js';
import { ViewProbe } from './view-probe.js';

/** Goes through the leaves in view, of one body at a time. */
class Viewer {
  readonly world = new ViewProbe();
  private readonly local = new ViewProbe();
  private readonly octreeWalk = new Walk(this.local);
  readonly mask: number;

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

/** The ids of the bodies that may be in view, rising. None that is in view is left out. */
export function findVisibleBodies(
  world: World,
  viewProjection: Mat4Like,
  options: VisibilityOptions = {},
): Uint32Array<ArrayBuffer> {
  const { tree, bodies } = engineOf(world).bodies.scene.view();
  const viewer = new Viewer(readView(viewProjection, options));
  const body = new Body();
  const ids: number[] = [];
  const walk = new BodyWalk(viewer.world);
  walk.start(viewer.mask);
  for (let index = walk.next(tree); index !== DONE; index = walk.next(tree)) {
    if (viewer.firstLeaf(body.load(bodies, index)) !== DONE) ids.push(body.id);
  }
  return Uint32Array.from(ids).sort();
}

/** The triangles of a body's octree leaves in view. None that is in view is left out. A removed body has none. */
export function findVisibleTriangles(
  world: World,
  body: BodyId,
  viewProjection: Mat4Like,
  options: VisibleTrianglesOptions = {},
): VisibleTriangles {
  const scene = engineOf(world).bodies.scene;
  const index = scene.indexOf(readId('body', body));
  const viewer = new Viewer(readView(viewProjection, options));
  const { indices: given } = options;
  if (given !== undefined) checkArray('indices', given);
  const found: number[] = [];
  if (index !== undefined) {
    const seen = new Body().load(scene.bodies, index);
    for (let leaf = viewer.firstLeaf(seen); leaf !== DONE; leaf = viewer.nextLeaf(seen)) {
      const first = leaf >> 2;
      for (let i = first; i < first + (leaf & 3); i++) found.push(seen.mesh.numbers[i]);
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

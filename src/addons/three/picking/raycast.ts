import type { Intersection, Mesh as ThreeMesh, Object3D, Raycaster } from 'three';
import { checkObject, readFlag } from '../../../base/checks.js';
import { describe } from '../../../base/describe.js';
import type { BodyId, World } from '../../../index.js';
import { engineOf } from '../../../world/world.js';
import type { Binding, BodySource } from '../../binding/types.js';
import { facesOf, type Face } from './faces.js';
import { intersectionOf } from './intersection.js';
import { RaySearch, type Chooser, type Crossing } from './ray-search.js';
import { readRay } from './read-ray.js';
import { mergeSharedEdges } from './shared-edges.js';
import { turnToObject } from './skin-space.js';
import { vectorClassesOf } from './vector-classes.js';
import { worldsOfBindings } from './worlds.js';

/** How much of a ray's way `raycast` reports. */
export interface RaycastOptions {
  /** Give only the nearest hit, which is faster. Default false. */
  firstOnly?: boolean | undefined;
}

type Source = BodySource<Object3D>;

/** Kept between calls, since it costs more to make than a ray does. */
let search: RaySearch | undefined;

/** Takes what the `Raycaster` would, of one binding's bodies. */
class Picker implements Chooser<Source> {
  constructor(
    private readonly binding: Binding<Object3D>,
    private readonly world: World,
    private readonly layers: number,
  ) {}

  targetOf(body: BodyId): Source | undefined {
    const source = this.binding.sourceOf(body);
    return source && (source.object.layers.mask & this.layers) !== 0 ? source : undefined;
  }

  takes(crossing: Crossing<Source>): boolean {
    const { object } = crossing.target;
    if ('isSkinnedMesh' in object) turnToObject(crossing, object, this.world.getTransform(crossing.body));
    return facesAt(crossing).length > 0;
  }

  /** The `Raycaster` leaves equal distances in the order of the scene, and then of the triangles. */
  compare(a: Crossing<Source>, b: Crossing<Source>): number {
    if (a.distance !== b.distance) return a.distance - b.distance;
    const { bodies } = this.binding;
    return a.body === b.body ? a.triangle - b.triangle : bodies.indexOf(a.body) - bodies.indexOf(b.body);
  }
}

function facesAt({ target, triangle, isFront }: Crossing<Source>): Face[] {
  return facesOf(target.object as ThreeMesh, target.instance, triangle, isFront);
}

/**
 * What `raycaster.intersectObject(root)` gives for the binding's meshes as of the last `sync`: the same fields, nearest
 * first. It heeds `near`, `far`, three's `layers` and each material's `side`. A ray through a shared edge gives one hit.
 * Hidden objects are hit only in a binding with `includeHidden`. It runs at once, on the CPU.
 */
export function raycast(
  binding: Binding<Object3D>,
  raycaster: Raycaster,
  options: RaycastOptions = {},
): Intersection[] {
  const world = worldsOfBindings.get(binding);
  if (!world) throw new TypeError(`binding is ${describe(binding)}, but must come from addObject`);
  checkObject('options', options);
  const firstOnly = readFlag('firstOnly', options.firstOnly, false);
  readRay(raycaster, (search ??= new RaySearch()));
  search.firstOnly = firstOnly;

  const picker = new Picker(binding, world, raycaster.layers.mask);
  let crossings = search.find(engineOf(world).bodies.scene.view(), picker);
  if (crossings.length > 1) crossings = mergeSharedEdges(crossings.sort((a, b) => picker.compare(a, b)));

  const hits: Intersection[] = [];
  for (const crossing of crossings) {
    const classes = vectorClassesOf(crossing.target.object as ThreeMesh, raycaster);
    for (const face of facesAt(crossing)) {
      hits.push(intersectionOf(crossing, face, search.ray, classes));
      if (firstOnly) return hits;
    }
  }
  return hits;
}

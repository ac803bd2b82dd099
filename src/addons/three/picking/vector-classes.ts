import type { Intersection, Mesh as ThreeMesh, Raycaster, Vector2, Vector3 } from 'three';

/** Those of the copy of three that a scene was made with. */
export interface VectorClasses {
  Vector2: typeof Vector2;
  Vector3: typeof Vector3;
}

const byVector3 = new WeakMap<object, VectorClasses>();

export function vectorClassesOf(object: ThreeMesh, raycaster: Raycaster): VectorClasses {
  const Vector = object.position.constructor as typeof Vector3;
  let classes = byVector3.get(Vector);
  if (!classes) byVector3.set(Vector, (classes = { Vector2: findVector2(object, raycaster), Vector3: Vector }));
  return classes;
}

/** three's own `Mesh`, under any subclasses. */
function meshClassOf(object: ThreeMesh): typeof ThreeMesh {
  let lowest: object = object;
  for (let link: object = object; 'getVertexPosition' in link; link = Object.getPrototypeOf(link) as object) {
    lowest = link;
  }
  return lowest.constructor as typeof ThreeMesh;
}

/** Neither a mesh nor a raycaster is sure to hold a `Vector2`, so three is made to hit a triangle that has a `uv`. */
function findVector2(object: ThreeMesh, { ray }: Raycaster): typeof Vector2 {
  const at = (x: number, y: number, z: number): Vector3 => object.position.clone().set(x, y, z);
  const probe = new (meshClassOf(object))();
  const { geometry } = probe;
  geometry.setFromPoints([at(-1, -1, 0), at(1, -1, 0), at(0, 1, 0)]);
  geometry.setAttribute('uv', geometry.getAttribute('position'));
  const hits: Intersection[] = [];
  probe.raycast({ ray: ray.clone().set(at(0, 0, 1), at(0, 0, -1)), near: 0, far: Infinity } as Raycaster, hits);
  // Where an application has switched off `Mesh.prototype.raycast`, a `Vector3` has the same `x` and `y`.
  return (hits[0]?.uv ?? object.position).constructor as typeof Vector2;
}

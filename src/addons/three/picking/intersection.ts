// The record that three gives for a hit.

import type { InstancedMesh, Intersection, Mesh as ThreeMesh, Object3D, Vector2, Vector3 } from 'three';
import type { Vec3 } from '../../../index.js';
import type { BodySource } from '../../binding/types.js';
import { withMorphAt } from '../shapes.js';
import type { Face } from './faces.js';
import type { Crossing } from './ray-search.js';
import type { VectorClasses } from './vector-classes.js';

type Corners = Record<'a' | 'b' | 'c', number>;
type Attribute = ThreeMesh['geometry']['attributes'][string];

/** `crossing` is in the object's space, and `ray` has the origin and the unit direction in the world. */
export function intersectionOf(
  crossing: Crossing<BodySource<Object3D>>,
  { entry, materialIndex }: Face,
  ray: Float64Array,
  { Vector2, Vector3 }: VectorClasses,
): Intersection {
  const { target, distance, weights, normal: across, direction } = crossing;
  const object = target.object as ThreeMesh;
  const { instance } = target;
  const { index, attributes } = object.geometry;
  const face = {
    a: index ? index.getX(entry) : entry,
    b: index ? index.getX(entry + 1) : entry + 1,
    c: index ? index.getX(entry + 2) : entry + 2,
    normal: new Vector3(across[0], across[1], across[2]).normalize(),
    materialIndex,
  };
  const hit: Intersection = {
    distance,
    point: new Vector3(ray[0] + distance * ray[3], ray[1] + distance * ray[4], ray[2] + distance * ray[5]),
    object,
    face,
    barycoord: new Vector3(weights[0], weights[1], weights[2]),
    faceIndex: crossing.triangle,
  };
  if (attributes.uv) hit.uv = interpolate(object, instance, 'uv', face, weights, new Vector2());
  if (attributes.uv1) hit.uv1 = interpolate(object, instance, 'uv1', face, weights, new Vector2());
  if (attributes.normal) {
    const normal = (hit.normal = interpolate(object, instance, 'normal', face, weights, new Vector3()));
    if (normal.x * direction[0] + normal.y * direction[1] + normal.z * direction[2] > 0) normal.negate();
  }
  if (instance === undefined) return hit;
  if ('isBatchedMesh' in object) hit.batchId = instance;
  else hit.instanceId = instance;
  return hit;
}

/** The object that knows an attribute's values in its pose. Older releases of three give them at rest, and have no such method. */
function poserOf(
  object: ThreeMesh,
  instance: number | undefined,
  name: 'uv' | 'uv1' | 'normal',
): ThreeMesh | undefined {
  const isPosed = name in object.geometry.morphAttributes || (name === 'normal' && 'isSkinnedMesh' in object);
  if (!isPosed || !(object as Partial<ThreeMesh>).getVertexAttribute) return undefined;
  const instances = object as InstancedMesh;
  return instance !== undefined && instances.morphTexture ? withMorphAt(instances, instance) : object;
}

function interpolate<Vector extends Vector2 | Vector3>(
  object: ThreeMesh,
  instance: number | undefined,
  name: 'uv' | 'uv1' | 'normal',
  { a, b, c }: Corners,
  weights: Vec3,
  out: Vector,
): Vector {
  const poser = poserOf(object, instance, name);
  if (poser) {
    const value = out.clone();
    [a, b, c].forEach((vertex, i) =>
      out.addScaledVector(poser.getVertexAttribute(name, vertex, value) as Vector3, weights[i]),
    );
    return out;
  }
  const values: Attribute = object.geometry.attributes[name];
  out.x = weights[0] * values.getX(a) + weights[1] * values.getX(b) + weights[2] * values.getX(c);
  out.y = weights[0] * values.getY(a) + weights[1] * values.getY(b) + weights[2] * values.getY(c);
  if (name === 'normal') {
    (out as Vector3).z = weights[0] * values.getZ(a) + weights[1] * values.getZ(b) + weights[2] * values.getZ(c);
  }
  return out;
}

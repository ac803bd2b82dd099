import type { Raycaster, Vector3 } from 'three';
import { checkObject, notFinite, outOfRange } from '../../../base/checks.js';
import type { RaySearch } from './ray-search.js';

function readVector(name: string, { x, y, z }: Vector3, out: Float64Array, at: number): void {
  if (!Number.isFinite(x)) throw notFinite(`${name}.x`, x);
  if (!Number.isFinite(y)) throw notFinite(`${name}.y`, y);
  if (!Number.isFinite(z)) throw notFinite(`${name}.z`, z);
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
}

/** Checks a raycaster, and aims a search along its ray. */
export function readRay(raycaster: Raycaster, search: RaySearch): void {
  checkObject('raycaster', raycaster, "one of three's Raycasters");
  const { ray, layers, near, far } = raycaster as Partial<Raycaster>;
  if (!ray?.origin || !layers)
    throw new TypeError("raycaster has no ray or no layers, but must be one of three's Raycasters");
  if (typeof near !== 'number' || Number.isNaN(near)) throw outOfRange('raycaster.near', near, 'a number');
  if (typeof far !== 'number' || Number.isNaN(far)) throw outOfRange('raycaster.far', far, 'a number');
  const out = search.ray;
  readVector('raycaster.ray.origin', ray.origin, out, 0);
  readVector('raycaster.ray.direction', ray.direction, out, 3);
  const length = Math.sqrt(out[3] * out[3] + out[4] * out[4] + out[5] * out[5]);
  if (!(length > 0 && length < Infinity)) throw outOfRange('the length of raycaster.ray.direction', length, 'about 1');
  for (let i = 3; i < 6; i++) out[i] /= length;
  search.near = near;
  search.far = far;
}

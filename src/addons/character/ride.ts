import { mat4d, vec3d } from 'wgpu-matrix';
import type { Vec3 } from '../../index.js';
import type { Capsule } from './capsule.js';
import { isWalkable, type Footing } from './footing.js';
import { slideAmong } from './planes.js';
import { addScaled, heightOver, scaled, unit } from './vectors.js';

const MOST_SLIDES = 4;

/** Whether a transform puts the touched point where it was found, within `tolerance`. */
export function explains(transform: Float64Array, { point, localPoint }: Footing, tolerance: number): boolean {
  for (let i = 0; i < 3; i++) {
    const turned = transform[i] * localPoint[0] + transform[4 + i] * localPoint[1] + transform[8 + i] * localPoint[2];
    if (Math.abs(turned + transform[12 + i] - point[i]) > tolerance) return false;
  }
  return true;
}

export function isSameTransform(a: Float64Array, b: Float64Array): boolean {
  for (let i = 0; i < 16; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Takes the capsule along with a ground that has moved. Gives that ground as it is now, unless it has tipped too far. */
export function ride(capsule: Capsule, footing: Footing, before: Float64Array, now: Float64Array): Footing | undefined {
  const { settings } = capsule.senses;
  const change = mat4d.multiply(now, mat4d.inverse(before));
  const forNormals = mat4d.transpose(mat4d.inverse(change));
  const moved = (point: Vec3): Vec3 => vec3d.transformMat4<Vec3>(point, change, [0, 0, 0]);
  const turned = (normal: Vec3): Vec3 => unit(vec3d.transformMat4Upper3x3<Vec3>(normal, forNormals, [0, 0, 0]));
  const [normal, slope] = [turned(footing.normal), turned(footing.slope)];
  // The capsule stays upright, so only the centre of its foot keeps its distance from a ground that tips.
  const anchor = addScaled(capsule.feet, settings.up, settings.radius);
  // That distance must not grow or shrink with the ground's scale.
  const distance = heightOver(anchor, footing.point, footing.normal);
  const base = moved(addScaled(anchor, footing.normal, -distance));
  carry(capsule, footing, addScaled(addScaled(base, normal, distance), anchor, -1));
  return isWalkable(settings, slope) ? { ...footing, point: moved(footing.point), normal, slope } : undefined;
}

/** The ground is already where it is going, so it may lie across the way. Everything else can stop the ride. */
function carry(capsule: Capsule, { body }: Footing, travel: Vec3): void {
  const surfaces: Vec3[] = [];
  let rest = travel;
  for (let i = 0; i < MOST_SLIDES; i++) {
    const way = slideAmong(rest, surfaces);
    const hit = capsule.senses.castPast(body, capsule.feet, way);
    capsule.advance(way, hit);
    if (!hit) return;
    capsule.hits.push(hit);
    surfaces.push(hit.normal);
    rest = scaled(rest, 1 - capsule.share);
  }
}

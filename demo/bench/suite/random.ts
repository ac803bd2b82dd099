import { MathUtils, Matrix4, Quaternion, Vector3, type Box3 } from 'three';

/** Restarts the sequence that everything below draws from. */
export function seed(value: number): void {
  MathUtils.seededRandom(value);
}

export const between = (low: number, high: number): number => MathUtils.lerp(low, high, MathUtils.seededRandom());

export function pointsIn({ min, max }: Box3, count: number): Float32Array {
  return new Float32Array(3 * count).map((_, i) => between(min.getComponent(i % 3), max.getComponent(i % 3)));
}

/** Uniform over all rotations: the direction of a point in the four-dimensional ball. */
function anyRotation(): Quaternion {
  const rotation = new Quaternion();
  do rotation.set(between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1));
  while (rotation.lengthSq() > 1);
  return rotation.normalize();
}

export function posesIn(box: Box3, count: number): Float32Array {
  const positions = pointsIn(box, count);
  const poses = new Float32Array(16 * count);
  const matrix = new Matrix4();
  for (let body = 0; body < count; body++) {
    matrix.makeRotationFromQuaternion(anyRotation()).setPosition(new Vector3().fromArray(positions, 3 * body));
    matrix.toArray(poses, 16 * body);
  }
  return poses;
}

import { BufferAttribute, BufferGeometry, Matrix4, Quaternion, Vector3 } from 'three';
import type { Capsule, CastJob, Poses, Shape } from './types.js';

export const triangleCount = (shape: Shape): number => shape.indices.length / 3;

export const castsSegments = ({ radius, capsule, crate }: CastJob): boolean => radius === 0 && !capsule && !crate;

/** Half the distance between the caps' centres, by which physics engines size a capsule. */
export const halfAxisOf = ({ radius, height }: Capsule): number => height / 2 - radius;

export const poseOf = (poses: Poses, body: number, target = new Matrix4()): Matrix4 =>
  target.fromArray(poses, 16 * body);

export interface Placement {
  position: Vector3;
  rotation: Quaternion;
}

/** Poses in a physics engine's own form, to be made outside its time. */
export function placements(poses: Poses): Placement[] {
  return Array.from({ length: poses.length / 16 }, (_, body) => {
    const [position, rotation] = [new Vector3(), new Quaternion()];
    poseOf(poses, body).decompose(position, rotation, new Vector3());
    return { position, rotation };
  });
}

/** Shares the positions but copies the indices, which three-mesh-bvh reorders. */
export function toGeometry({ positions, indices }: Shape): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices.slice(), 1));
}

export interface Part {
  positions: ArrayLike<number>;
  indices: ArrayLike<number>;
  matrix?: Matrix4;
}

/** Bakes the parts into one mesh. */
export function mergeParts(parts: Part[]): Shape {
  const positions: number[] = [];
  const indices: number[] = [];
  const vertex = new Vector3();
  for (const part of parts) {
    const firstVertex = positions.length / 3;
    for (let i = 0; i < part.indices.length; i++) indices.push(firstVertex + part.indices[i]);
    for (let i = 0; i < part.positions.length; i += 3) {
      vertex.fromArray(part.positions, i);
      if (part.matrix) vertex.applyMatrix4(part.matrix);
      positions.push(vertex.x, vertex.y, vertex.z);
    }
  }
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

/** Makes `build` run once for each shape, however many bodies and workloads share it. */
export function oncePerShape<Built>(build: (shape: Shape) => Built): (shape: Shape) => Built {
  const cache = new WeakMap<Shape, Built>();
  return (shape) => {
    const built = cache.get(shape) ?? build(shape);
    cache.set(shape, built);
    return built;
  };
}

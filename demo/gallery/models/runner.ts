import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import {
  Bone,
  CapsuleGeometry,
  Float32BufferAttribute,
  MathUtils,
  MeshLambertMaterial,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
} from 'three/webgpu';
import type { BufferGeometry } from 'three/webgpu';

/** Each has two bones: where it hangs from, its length downward, its radius, and how it swings and bends. */
const PARTS = [
  { name: 'trunk', x: 0, y: 1.36, length: 0.4, radius: 0.17, swing: 0, bend: 0 },
  { name: 'head', x: 0, y: 1.7, length: 0.03, radius: 0.13, swing: 0, bend: 0 },
  ...[-1, 1].flatMap((side) => [
    { name: 'arm', x: 0.235 * side, y: 1.4, length: 0.56, radius: 0.06, swing: -0.9 * side, bend: -1.3 },
    { name: 'leg', x: 0.09 * side, y: 0.88, length: 0.8, radius: 0.08, swing: 0.75 * side, bend: 1.5 },
  ]),
];

function createGeometry(): BufferGeometry {
  const parts = PARTS.map(({ x, y, length, radius }, part) => {
    const geometry = new CapsuleGeometry(radius, length, 4, 12, 10);
    const { position } = geometry.attributes;
    const lower = Array.from({ length: position.count }, (_, i) =>
      MathUtils.smoothstep(-position.getY(i) / length, -0.15, 0.15),
    );
    geometry.setAttribute(
      'skinIndex',
      new Uint16BufferAttribute(
        lower.flatMap(() => [2 * part, 2 * part + 1, 0, 0]),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new Float32BufferAttribute(
        lower.flatMap((share) => [1 - share, share, 0, 0]),
        4,
      ),
    );
    return geometry.translate(x, y - length / 2, 0);
  });
  return mergeGeometries(parts);
}

const geometry = createGeometry();

/** A figure that runs on the spot, toward +z. All share one geometry. */
export class Runner extends SkinnedMesh<BufferGeometry, MeshLambertMaterial> {
  constructor(hue: number) {
    super(geometry, new MeshLambertMaterial());
    this.material.color.setHSL(hue, 0.6, 0.42);
    this.castShadow = true;
    this.frustumCulled = false;
    const bones = PARTS.flatMap(({ x, y, length }) => {
      const lower = new Bone().translateY(-length / 2);
      return [new Bone().translateX(x).translateY(y).add(lower), lower];
    });
    this.add(bones[0]).updateMatrixWorld();
    for (let part = 1; part < PARTS.length; part++) bones[0].attach(bones[2 * part]);
    this.bind(new Skeleton(bones));
  }

  /** The part of the body that a triangle is in. The parts have alike many. */
  static partOf(triangle: number): string {
    return PARTS[Math.floor((3 * triangle * PARTS.length) / (geometry.index?.count ?? 1))].name;
  }

  stride(phase: number): void {
    const { bones } = this.skeleton;
    PARTS.forEach(({ swing, bend }, part) => {
      bones[2 * part].rotation.x = swing * Math.sin(phase) - (bend > 0 ? 0.35 : 0);
      bones[2 * part + 1].rotation.x = bend * (bend > 0 ? 0.55 - 0.45 * Math.sign(swing) * Math.cos(phase) : 1);
    });
    bones[0].rotation.x = 0.15;
    bones[0].position.y = PARTS[0].y - 0.05 * Math.cos(2 * phase);
  }
}

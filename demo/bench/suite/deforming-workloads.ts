import { Box3, CapsuleGeometry, Euler, MathUtils, Matrix4, PlaneGeometry, Vector3 } from 'three';
import { merge } from './generated-assets.js';
import { between, pointsIn, seed } from './random.js';
import { MESH_CASTS, meshCasts, scaled } from './scenes.js';
import type { CastJob, ClothJob, Shape, SkinJob, Workload } from './types.js';

const CHARACTERS = 50;
const FRAMES = 8;
const JOINTS_A_LIMB = 4;
/** The trunk and head, two arms and two legs: where each starts, its turn about z from upright, its length and its radius. */
const LIMBS = [
  { from: [0, 0.9], turn: 0, length: 0.75, radius: 0.15 },
  ...[-1, 1].flatMap((side) => [
    { from: [0.18 * side, 1.45], turn: -2.4 * side, length: 0.6, radius: 0.05 },
    { from: [0.1 * side, 0.9], turn: -3.05 * side, length: 0.85, radius: 0.08 },
  ]),
].map(({ from: [x, y], turn, ...size }) => ({
  ...size,
  place: new Matrix4().makeRotationZ(turn).setPosition(x, y, 0),
}));

/** 5,000 triangles. Each vertex follows the four joints of its limb, by a cubic's weights. */
function character(): Pick<SkinJob, 'skin'> & { shape: Shape } {
  const [joints, weights]: number[][] = [[], []];
  const limbs = LIMBS.map(({ length, radius, place }, limb) => {
    const geometry = new CapsuleGeometry(radius, length, 4, 20, 17).translate(0, length / 2, 0);
    for (let vertex = 0; vertex < geometry.attributes.position.count; vertex++) {
      const t = MathUtils.clamp(geometry.attributes.position.getY(vertex) / length, 0, 1);
      joints.push(...[0, 1, 2, 3].map((joint) => JOINTS_A_LIMB * limb + joint));
      weights.push((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3);
    }
    return geometry.applyMatrix4(place);
  });
  const skin = { joints: Uint16Array.from(joints), weights: Float32Array.from(weights) };
  return { shape: { ...merge(limbs), options: { skin } }, skin };
}

function anyPose(): Float32Array {
  const matrices = LIMBS.flatMap(({ length, place }) => {
    const [posed, bound] = [place.clone(), place.clone()];
    const step = new Matrix4().makeTranslation(0, length / JOINTS_A_LIMB, 0);
    return Array.from({ length: JOINTS_A_LIMB }, () => {
      posed.multiply(new Matrix4().makeRotationFromEuler(new Euler(between(-0.4, 0.4), 0, between(-0.2, 0.2))));
      const { elements } = posed.clone().multiply(bound.clone().invert());
      for (const joint of [posed, bound]) joint.multiply(step);
      return elements;
    });
  });
  return Float32Array.from(matrices.flat());
}

/** The shots come down from above at `share` of the characters, so that they pass near no others. */
function shooting(shots: number, share: number, size: number): SkinJob {
  seed(31);
  const { shape, skin } = character();
  const places = Array.from({ length: scaled(CHARACTERS, size) }, (_, i) => new Vector3(4 * (i % 8), 0, 4 * (i >> 3)));
  const poses = Float32Array.from(
    places.flatMap((place) => new Matrix4().makeRotationY(between(0, 6)).setPosition(place).elements),
  );
  const start = pointsIn(new Box3(new Vector3(-3, 5, -3), new Vector3(3, 6, 3)), shots);
  const end = pointsIn(new Box3(new Vector3(-0.4, 0, -0.4), new Vector3(0.4, 1.2, 0.4)), shots);
  for (let shot = 0; shot < shots; shot++) {
    const target = places[Math.floor((shot % Math.round(share * places.length)) / share)];
    for (const ends of [start, end])
      new Vector3()
        .fromArray(ends, 3 * shot)
        .add(target)
        .toArray(ends, 3 * shot);
  }
  const frames = Array.from({ length: FRAMES }, () => places.map(anyPose));
  return { kind: 'skin', scene: { shapes: places.map(() => shape), poses }, skin, frames, start, end };
}

/** A sheet that ends as a ball of folds which pass through each other, and a mesh built from that ball. */
function crumpling(size: number): Record<string, CastJob | ClothJob> {
  seed(32);
  const cells = Math.round(Math.sqrt(50_000 * size));
  const flat: Shape = { ...merge([new PlaneGeometry(2, 2, cells, cells)]), options: { deformable: true } };
  const waves = Array.from({ length: 3 }, () =>
    [4, 8, 16, 32].map((rate) => ({ rate, way: between(0, 2 * Math.PI), phase: between(0, 2 * Math.PI) })),
  );
  const positions = flat.positions.map((_, i) => {
    const [x, y] = flat.positions.subarray(i - (i % 3));
    const heights = waves[i % 3].map(
      ({ rate, way, phase }) => (0.4 / rate) * Math.sin(rate * (x * Math.cos(way) + y * Math.sin(way)) + phase),
    );
    return heights.reduce((sum, height) => sum + height);
  });
  const fresh = meshCasts({ positions, indices: flat.indices }, scaled(MESH_CASTS, size));
  const { start, end, scene } = fresh;
  const frames = scaled(1000, size);
  return {
    'cloth built afresh': fresh,
    'cloth crumpled': { kind: 'cloth', scene: { ...scene, shapes: [flat] }, positions, frames, start, end },
  };
}

export const DEFORMING_WORKLOADS: Record<string, Workload> = {
  skin: {
    roundsFactor: 4,
    jobs: (_, size) =>
      Promise.resolve({
        'skin, few shots': shooting(100, 1 / 3, size),
        'skin, many shots': shooting(scaled(20_000, size), 1, size),
      }),
  },
  cloth: { jobs: (_, size) => Promise.resolve(crumpling(size)) },
};

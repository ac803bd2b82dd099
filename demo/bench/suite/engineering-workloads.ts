import { BoxGeometry, CylinderGeometry, Matrix4, Mesh, SphereGeometry, Vector3 } from 'three';
import { MeshSurfaceSampler } from 'three/addons/math/MeshSurfaceSampler.js';
import { merge } from './generated-assets.js';
import { between, seed } from './random.js';
import { scaled } from './scenes.js';
import { poseOf, toGeometry } from './shapes.js';
import type { Assembly, PoseJob, ScanJob, Shape, Workload } from './types.js';

const POSES = 5000;
const WIDEST_TURN = 1.6;
const SCAN_POINTS = 100_000;
/** A scanner's noise, as a share of the part's size. */
const NOISE = 0.002;

/** In metres: a table just under the arm, a wall, a post, a crate and a ball. */
const obstacles = (): Shape[] =>
  [
    new BoxGeometry(1.2, 1.2, 0.02).translate(0, 0, -0.05),
    new BoxGeometry(0.02, 1.2, 0.6).translate(-0.25, 0, 0.27),
    new CylinderGeometry(0.02, 0.02, 0.5, 32).rotateX(Math.PI / 2).translate(0.2, 0.2, 0.22),
    new BoxGeometry(0.1, 0.1, 0.1).translate(0.25, -0.2, 0.02),
    new SphereGeometry(0.05, 32, 16).translate(0.2, 0, 0.42),
  ].map((geometry) => merge([geometry]));

/** As in a planner, the parts of one link, and of neighbouring links, are not tested against each other. */
function planning({ shapes, poses, links, joints }: Assembly, size: number): PoseJob {
  seed(41);
  const frames = joints.map((joint) => new Matrix4().fromArray(joint));
  const transforms = Array.from({ length: scaled(POSES, size) }, () => {
    const moves = [new Matrix4()];
    for (const frame of frames) {
      const turn = new Matrix4().makeRotationZ(between(-WIDEST_TURN, WIDEST_TURN));
      moves.push(moves[moves.length - 1].clone().multiply(frame).multiply(turn).multiply(frame.clone().invert()));
    }
    return links.flatMap((link, body) => poseOf(poses, body).premultiply(moves[link]).elements);
  });
  const exclude = links.flatMap((link, a) =>
    links.flatMap((other, b) => (a < b && Math.abs(link - other) <= 1 ? [[a, b]] : [])),
  );
  const others = obstacles();
  const scene = {
    shapes: [...shapes, ...others],
    poses: Float64Array.from([...poses, ...others.flatMap(() => new Matrix4().elements)]),
  };
  return { kind: 'poses', scene, posed: shapes.length, transforms: Float64Array.from(transforms.flat()), exclude };
}

function scanning(shape: Shape, size: number): Record<string, ScanJob> {
  seed(42);
  const part = new Mesh(toGeometry(shape));
  part.geometry.computeBoundingSphere();
  const noise = 2 * NOISE * (part.geometry.boundingSphere?.radius ?? 1);
  const sampler = Object.assign(new MeshSurfaceSampler(part), { randomFunction: () => between(0, 1) }).build();
  const points = new Float32Array(3 * scaled(SCAN_POINTS, size));
  const point = new Vector3();
  for (let at = 0; at < points.length; at += 3) {
    sampler.sample(point);
    points.set(
      point.toArray().map((value) => value + between(-noise, noise)),
      at,
    );
  }
  const scene = { shapes: [shape], poses: Float64Array.from(new Matrix4().elements) };
  const scan: ScanJob = { kind: 'scan', scene, points, readsInside: false };
  return { scan, 'signed scan': { ...scan, readsInside: true } };
}

export const ENGINEERING_WORKLOADS: Record<string, Workload> = {
  poses: { jobs: async (assets, size) => ({ poses: planning(await assets.assembly(), size) }) },
  scan: { jobs: async (assets, size) => scanning(await assets.casting(), size) },
  report: {
    roundsFactor: 0.4,
    jobs: async (assets) => ({ report: { kind: 'report', scene: await assets.assembly(), tolerance: 1e-4 } }),
  },
};

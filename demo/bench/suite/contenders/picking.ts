// What the contenders at picking have in common: a three.js scene, a raycaster, and the reading of its hits.
import { Group, Mesh, MeshBasicMaterial, Raycaster, type BufferGeometry, type Intersection } from 'three';
import { poseOf, toGeometry } from '../shapes.js';
import { pairKey, type PickJob, type Runner, type Scene, type Shape } from '../types.js';

/** With normals and texture coordinates, as in most scenes, since a hit interpolates both. */
export function shadedGeometry(shape: Shape): BufferGeometry {
  const geometry = toGeometry(shape);
  geometry.computeVertexNormals();
  return geometry.setAttribute('uv', geometry.getAttribute('position'));
}

/** A mesh for each body, with three's default of one side. */
export function objectsOf({ shapes, poses }: Scene, geometryOf: (shape: Shape) => BufferGeometry): Group {
  const [root, material] = [new Group(), new MeshBasicMaterial()];
  shapes.forEach((shape, body) => {
    const mesh = new Mesh(geometryOf(shape), material);
    mesh.matrixAutoUpdate = false;
    poseOf(poses, body, mesh.matrix);
    root.add(mesh);
  });
  root.updateMatrixWorld(true);
  return root;
}

export function picking(
  { start, end, firstOnly }: PickJob,
  root: Group,
  pick: (raycaster: Raycaster) => Intersection[],
): Runner {
  const raycaster = new Raycaster();
  const { origin, direction } = raycaster.ray;
  function pickAll(take?: (hits: Intersection[], ray: number) => void): void {
    for (let ray = 0; 3 * ray < start.length; ray++) {
      origin.fromArray(start, 3 * ray);
      direction
        .fromArray(end, 3 * ray)
        .sub(origin)
        .normalize();
      const hits = pick(raycaster);
      take?.(hits, ray);
    }
  }
  return {
    run: () => pickAll(),
    // The rays are cast again, since keeping every hit of a timed run would mostly time the garbage collector.
    answer() {
      const places = new Map(root.children.map((object, place) => [object, place]));
      const pairs = new Map<string, number>();
      pickAll((hits, ray) => {
        // three-mesh-bvh renumbers triangles, and its first hit is the first of each object.
        hits.slice(0, firstOnly ? 1 : undefined).forEach(({ object, distance }, rank) => {
          pairs.set(pairKey(ray, rank, places.get(object) ?? NaN), distance);
        });
      });
      return { kind: 'pairs', pairs };
    },
  };
}

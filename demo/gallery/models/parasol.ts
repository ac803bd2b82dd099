import { ConeGeometry, CylinderGeometry, Group, Mesh, MeshLambertMaterial } from 'three/webgpu';

/** A large umbrella, for a runner to carry. */
export function createParasol(): Group {
  const canopy = new Mesh(
    new ConeGeometry(1.5, 0.55, 10),
    new MeshLambertMaterial({ color: 0xffc233, flatShading: true }),
  );
  const pole = new Mesh(new CylinderGeometry(0.025, 0.025, 1.3), new MeshLambertMaterial({ color: 0x333333 }));
  canopy.position.set(0.2, 2.5, 0.2);
  pole.position.set(0.2, 1.7, 0.2);
  return new Group().add(canopy, pole);
}

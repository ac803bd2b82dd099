// A Babylon.js scene with one of each kind of mesh.
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateTorusKnot } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';

const [BONES, BONE_LENGTH, PILLARS] = [8, 0.6, 56];

export function glowing(color: string, alpha = 1): StandardMaterial {
  const emissiveColor = Color3.FromHexString(color);
  return Object.assign(new StandardMaterial(color), {
    emissiveColor,
    alpha,
    disableLighting: true,
    backFaceCulling: alpha === 1,
  });
}

function createTentacle(scene: Scene): Mesh {
  const height = BONES * BONE_LENGTH;
  const mesh = CreateCylinder('tentacle', { height, diameterTop: 0.08, diameterBottom: 1.1, subdivisions: 24 });
  mesh.bakeTransformIntoVertices(Matrix.Translation(0, height / 2, 0));
  const skeleton = (mesh.skeleton = new Skeleton('tentacle', 'tentacle', scene));
  for (let i = 0; i < BONES; i++)
    new Bone(`bone ${i}`, skeleton, skeleton.bones.at(-1), Matrix.Translation(0, i && BONE_LENGTH, 0));
  const heights = [...(mesh.getVerticesData('position') ?? [])].filter((_, i) => i % 3 === 1);
  const along = heights.map((y) => Math.min(Math.max(y / BONE_LENGTH, 0), BONES - 1.001));
  const [joints, weights] = [
    along.flatMap((at) => [Math.floor(at), Math.floor(at) + 1, 0, 0]),
    along.flatMap((at) => [1 - (at % 1), at % 1, 0, 0]),
  ];
  return mesh.setVerticesData('matricesIndices', joints).setVerticesData('matricesWeights', weights) as Mesh;
}

/** `root` holds all that is solid, and `pose` puts it where it is at a time in seconds. */
export function createGarden(scene: Scene): { root: TransformNode; pose: (time: number) => void } {
  new HemisphericLight('sky', Vector3.Up()).intensity = 0.6;
  new DirectionalLight('sun', new Vector3(-0.6, -0.7, 0.5)).intensity = 0.7;
  const root = new TransformNode('garden');
  const add = (mesh: Mesh, color: string, shine: number): Mesh => {
    const [diffuseColor, specularColor] = [Color3.FromHexString(color), new Color3(shine, shine, shine)];
    mesh.material = Object.assign(new StandardMaterial(color), { diffuseColor, specularColor });
    mesh.parent = root;
    return mesh;
  };
  add(CreateCylinder('floor', { diameter: 19, height: 0.4, tessellation: 64 }), '#1a2338', 0).position.y = -0.2;

  const knot = add(
    CreateTorusKnot('knot', { radius: 0.95, tube: 0.24, radialSegments: 96, tubularSegments: 12 }),
    '#ffb454',
    0.5,
  );
  knot.position.set(3.8, 1.7, -2.2);

  const tentacle = add(createTentacle(scene), '#3fd6b0', 0.4);
  [2.7, 3.9, 1.2].forEach((angle, i) => {
    const each = i === 0 ? tentacle : tentacle.createInstance(`tentacle ${i + 1}`);
    each.parent = root;
    each.position.set(4.2 * Math.cos(angle), 0, 4.2 * Math.sin(angle));
    each.rotation.y = 2 * i;
  });

  const pillars = add(CreateBox('pillar', { size: 0.6, height: 1 }), '#7088c4', 0.1);
  const matrices = new Float32Array(16 * PILLARS);
  pillars.thinInstanceSetBuffer('matrix', matrices, 16, false);
  pillars.alwaysSelectAsActiveMesh = true;

  const pose = (time: number): void => {
    knot.rotation.set(time / 3, time / 2, 0);
    tentacle.skeleton?.bones.slice(1).forEach((bone, i) => {
      bone.rotation = new Vector3(0.22 * Math.cos(1.1 * time - i / 2), 0, 0.36 * Math.sin(1.7 * time - 0.8 * i));
    });
    for (let i = 0; i < PILLARS; i++) {
      const angle = (2 * Math.PI * i) / PILLARS;
      const height = 1.5 + Math.sin(4 * angle + time);
      const standing = Matrix.Scaling(1, height, 1).setTranslationFromFloats(8.5, height / 2, 0);
      standing.multiply(Matrix.RotationY(angle)).copyToArray(matrices, 16 * i);
    }
    pillars.thinInstanceBufferUpdated('matrix');
  };
  pose(0);
  return { root, pose };
}

import { Box3, InstancedMesh, LoadingManager, Matrix4, Mesh, MeshBasicMaterial, Vector3 } from 'three';
import type { BufferGeometry, Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACO_GLTF_CONFIG, DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';

const MAX_TRIANGLES = 1_500_000;
/** The diagonal of the box that a model is scaled to. */
const SIZE = 64;

async function parseGlb(bytes: ArrayBuffer): Promise<Object3D> {
  // A file may name other files, and the page fetches none.
  const selfContained = new LoadingManager().setURLModifier((url) => {
    if (!url.startsWith('data:')) throw new Error(`it needs another file, ${url}`);
    return url;
  });
  const loader = new GLTFLoader(selfContained)
    .setDRACOLoader(new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG))
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'without-textures', loadMaterial: () => Promise.resolve(new MeshBasicMaterial()) }));
  return (await loader.parseAsync(bytes, '')).scene;
}

function parseStl(bytes: ArrayBuffer): Object3D {
  // The loader would take any four bytes for a count of triangles, and allocate that many.
  const isText = new TextDecoder().decode(bytes.slice(0, 10)).includes('solid');
  const isWhole = bytes.byteLength >= 84 && 84 + 50 * new DataView(bytes).getUint32(80, true) <= bytes.byteLength;
  if (!isText && !isWhole) throw new Error('it is cut short, or not an STL file');
  return new Mesh(new STLLoader().parse(bytes));
}

function parsePly(bytes: ArrayBuffer): Object3D {
  const geometry = new PLYLoader().parse(bytes);
  // Without faces it is a cloud of points.
  return new Mesh(geometry.index ? geometry : undefined);
}

const PARSERS = new Map<string, (bytes: ArrayBuffer) => Object3D | Promise<Object3D>>([
  ['glb', parseGlb],
  ['obj', (bytes) => new OBJLoader().parse(new TextDecoder().decode(bytes))],
  ['stl', parseStl],
  ['ply', parsePly],
]);

export async function parseModel(file: File): Promise<Object3D> {
  const format = file.name.slice(file.name.lastIndexOf('.') + 1).toLowerCase();
  const parse = PARSERS.get(format);
  if (!parse) throw new Error('it is not a GLB, OBJ, STL or PLY file');
  try {
    return await parse(await file.arrayBuffer());
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`it could not be read as ${format.toUpperCase()} (${detail})`, { cause });
  }
}

const cornersOf = ({ index, attributes }: BufferGeometry): number =>
  3 * Math.floor((index ?? attributes.position ?? { count: 0 }).count / 3);

/** Every triangle under `root`, nine numbers each, centred and scaled to be a target. */
export function trianglesOf(root: Object3D): Float32Array {
  const parts: { mesh: Mesh; pose: Matrix4 }[] = [];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if (object instanceof InstancedMesh) {
      for (let i = 0; i < object.count; i++) {
        parts.push({
          mesh: object as Mesh,
          pose: object.getMatrixAt(i, new Matrix4()).premultiply(object.matrixWorld),
        });
      }
    } else if (object instanceof Mesh) parts.push({ mesh: object as Mesh, pose: object.matrixWorld });
  });
  const triangles = parts.reduce((sum, { mesh }) => sum + cornersOf(mesh.geometry) / 3, 0);
  if (triangles === 0) throw new Error('it holds no triangles');
  if (triangles > MAX_TRIANGLES) {
    throw new Error(
      `it has ${triangles.toLocaleString('en')} triangles, and this page takes ${MAX_TRIANGLES.toLocaleString('en')}`,
    );
  }

  const positions = new Float64Array(9 * triangles);
  const [point, bounds] = [new Vector3(), new Box3()];
  let filled = 0;
  for (const { mesh, pose } of parts) {
    for (let corner = 0, count = cornersOf(mesh.geometry); corner < count; corner++, filled += 3) {
      mesh.getVertexPosition(mesh.geometry.index?.getX(corner) ?? corner, point);
      bounds.expandByPoint(point.applyMatrix4(pose));
      point.toArray(positions, filled);
    }
  }
  const scale = SIZE / bounds.getSize(point).length();
  if (!(scale > 0 && scale < Infinity)) throw new Error('its vertices are not all numbers, or are all in one place');
  const centre = bounds.getCenter(point).toArray();
  return Float32Array.from(positions, (value, i) => (value - centre[i % 3]) * scale);
}

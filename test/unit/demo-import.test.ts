import { Document, NodeIO } from '@gltf-transform/core';
import { Box3, Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { readModel } from '../../demo/import/read-model.js';
import { trianglesOf } from '../../demo/import/triangles.js';
import { hasSharedData, NO_SHARED_DATA, readShared } from '../support/shared-data.js';

const read = async (name: string, ...parts: BlobPart[]) => trianglesOf(await readModel(new File(parts, name)));

/** Undoes the scaling to a diagonal of 64, given the diagonal that the model had. */
function measure(positions: Float32Array, diagonal: number) {
  const points = Array.from({ length: positions.length / 3 }, (_, i) => new Vector3().fromArray(positions, 3 * i));
  expect(new Box3().setFromPoints(points).getSize(new Vector3()).length()).toBeCloseTo(64);
  for (const point of points) point.multiplyScalar(diagonal / 64);
  const triangles = Array.from(
    { length: points.length / 3 },
    (_, i) => new Triangle(...points.slice(3 * i, 3 * i + 3)),
  );
  return {
    area: triangles.reduce((sum, triangle) => sum + triangle.getArea(), 0),
    normals: triangles.map((triangle) => triangle.getNormal(new Vector3())),
  };
}

const CORNERS = ['0 0 0', '3 0 0', '0 4 0'];
/** That triangle, centred, and scaled from a diagonal of 5 to one of 64. */
const TARGET = Float32Array.of(-19.2, -25.6, 0, 19.2, -25.6, 0, -19.2, 25.6, 0);
const lines = (prefix: string, rows = CORNERS) => rows.map((row) => `${prefix}${row}\n`).join('');

const OBJ = `${lines('v ')}f 1 2 3\n`;
const FACET = `facet normal 0 0 1\nouter loop\n${lines('vertex ')}endloop\nendfacet\n`;
const STL = `solid a\n${FACET}endsolid a\n`;

function plyHeader({ format = 'ascii', vertices = 3, faces = 1, type = 'float', more = '' } = {}) {
  const xyz = lines(`property ${type} `, ['x', 'y', 'z']);
  const list = 'property list uchar int vertex_indices\n';
  return `ply\nformat ${format} 1.0\nelement vertex ${vertices}\n${xyz}element face ${faces}\n${list}${more}end_header\n`;
}
const PLY = `${plyHeader()}${lines('')}3 0 1 2\n`;

function binaryPly(rows = CORNERS, edit = (header: string) => header) {
  const header = edit(plyHeader({ format: 'binary_little_endian', vertices: rows.length }));
  const coordinates = Float32Array.from(rows.join(' ').split(' '), Number);
  return new Blob([header, coordinates, Uint8Array.of(rows.length), Int32Array.from(rows.keys())]);
}

function binaryStl(title: string, count = 1) {
  const triangle = Float32Array.of(0, 0, 1, 0, 0, 0, 3, 0, 0, 0, 4, 0);
  return new Blob([title.padEnd(80), Uint32Array.of(count), triangle, new Uint8Array(2)]);
}

async function glb({ scene = true } = {}) {
  const gltf = new Document();
  const corners = Float32Array.from(CORNERS.join(' ').split(' '), Number);
  const positions = gltf.createAccessor('', gltf.createBuffer()).setType('VEC3').setArray(corners);
  const mesh = gltf.createMesh().addPrimitive(gltf.createPrimitive().setAttribute('POSITION', positions));
  if (scene) gltf.createScene().addChild(gltf.createNode().setMesh(mesh));
  return new Blob([await new NodeIO().writeBinary(gltf)]);
}
const [GLB, SCENELESS_GLB] = [await glb(), await glb({ scene: false })];

describe.each([
  ['a.obj', OBJ],
  ['a.STL', STL],
  ['a.ply', PLY],
])('%s is centred and scaled', (name, text) => {
  test.each([
    ['as it is', text],
    ['after a byte-order mark', `\ufeff${text}`],
    ['with Windows line ends', text.replaceAll('\n', '\r\n')],
    ['with old Mac line ends', text.replaceAll('\n', '\r')],
    ['with trailing spaces', text.replaceAll('\n', ' \t\n')],
    ['with blank lines', text.replaceAll('\n', '\n\n')],
    ['indented', text.replace(/^/gm, '        ')],
    ['with tabs', text.replaceAll(' ', '\t')],
    ['with no final newline', text.trimEnd()],
    ['ending in a zero byte', `${text.trimEnd()}\0`],
  ])('%s', async (_, saved) => {
    expect(await read(name, saved)).toEqual(TARGET);
  });
});

test.each([
  ['a.obj', 'comments after statements', OBJ.replaceAll('\n', ' # 1 in C:\\\n')],
  ['a.obj', 'a loose edge and a point', `o a\n${OBJ}l 1 2\np 3\n`],
  ['a.obj', 'a continued line', OBJ.replace('f 1 2', 'f 1 2 \\\r\n')],
  ['a.obj', 'negative numbers in a second object', `o a\nv 9 9 9\no b\n${lines('v ')}f -3 -2 -1\n`],
  ['a.obj', 'absent materials, normals and textures', `mtllib a.mtl\ng\nusemtl b\n${lines('v ')}f 1/1/1 2/2/2 3/3/3`],
  ['a.obj', 'weights, colours and commas', 'v 0 0 0 2\nv 3. .0 0 1 1 1 1\nv 0, 4e0, 0\nvn nan nan nan\nf 1 2 3'],
  ['a.obj', 'suffixes', 'v 0.0f 0f 0.F\nv 3.0f 0mm 0;\nv 0 0.4e1f 0f32\nf 1 2u 3/x;\n'],
  ['a.obj', 'decimal commas', 'v -1,5 0,25 0,0\nv 1,5 ,25 0\nv -0,15e1 4,25f 0 1,0,0\nvn 0,0 0,0 1,0\nf 1 2 3\n'],
  ['a.obj', "Fortran's exponents", 'v 0 0 0\nv 0.3D+01 0 0\nv 0 40d-1 0\nf 1 2 3\n'],
  ['a.obj', 'a face of two corners', `${OBJ}f 1 2\n`],
  [
    'a.ply',
    'face colours',
    `${plyHeader({ more: lines('property uchar ', ['red', 'green', 'blue']) })}${lines('')}3 0 1 2 9 9 9`,
  ],
  [
    'a.ply',
    'face texture coordinates',
    `${plyHeader({ more: 'property list uchar float texcoord\n' })}${lines('')}3 0 1 2 6 0 0 1 0 0 1`,
  ],
  [
    'a.ply',
    'edges',
    `${plyHeader({ more: 'element edge 1\nproperty int a\nproperty int b\n' })}${lines('')}3 0 1 2\n0 1\n`,
  ],
  ['a.ply', 'an element of no records', PLY.replace('element face', 'element edge 0\nproperty int a\nelement face')],
  ['a.ply', 'other names', PLY.replace(/float (.)/g, 'float p$1').replace('vertex_indices', 'vertex_index')],
  [
    'a.ply',
    'doubles far from the origin',
    `${plyHeader({ type: 'double' })}1000000000 0 0\n1000000003 0 0\n1000000000 4 0\n3 0 1 2`,
  ],
  ['a.ply', 'records over several lines', `${plyHeader()}${lines('')}3\n0 1 2\n`],
  ['a.ply', 'all records on one line', `${plyHeader()}${CORNERS.join(' ')} 3 0 1 2\n`],
  ['a.ply', 'a binary body', binaryPly()],
  [
    'a.ply',
    'a binary body after a comment in Chinese',
    binaryPly(CORNERS, (text) => text.replace('element', 'comment 模型\nelement')),
  ],
  [
    'a.ply',
    'a binary body after spaces and Windows line ends',
    binaryPly(CORNERS, (text) => text.replaceAll('\n', ' \r\n')),
  ],
  ['a.stl', 'capitals', STL.toUpperCase()],
  ['a.stl', 'a binary body', binaryStl('')],
  ['a.stl', 'padding', new Blob([binaryStl(''), new Uint8Array(100)])],
  ['a.stl', 'padding, and a title that starts with "solid"', new Blob([binaryStl('solid a'), new Uint8Array(100)])],
  ['a.glb', 'one mesh', GLB],
])('%s with %s is read', async (name, _, content) => {
  expect(await read(name, content)).toEqual(TARGET);
});

describe('a face of many corners', () => {
  const files = (rows: string[]) => ({
    'a.obj': `${lines('v ', rows)}f ${rows.map((_, index) => index + 1).join(' ')}\n`,
    'a.ply': `${plyHeader({ vertices: rows.length })}${lines('', rows)}${rows.length} ${[...rows.keys()].join(' ')}\n`,
    'binary.ply': binaryPly(rows),
  });

  test.each([
    ['a house', '0 0,4 0,4 2,2 3,0 2', 10],
    ['a dart', '0 0,2 1,4 0,2 3', 4],
    ['a U', '0 0,4 0,4 3,3 3,3 1,1 1,1 3,0 3', 8],
    ['a frame with a slit', '0 0,4 0,4 3,0 3,0 0,1 1,1 2,3 2,3 1,1 1', 10],
  ])('is covered once and keeps its winding: %s', async (_, outline, area) => {
    const flat = outline.split(',');
    for (const [rows, normal] of [
      [flat.map((xy) => `${xy} 0`), new Vector3(0, 0, 1)],
      [flat.map((xy) => `${xy} 0`).toReversed(), new Vector3(0, 0, -1)],
      [flat.map((yz) => `7 ${yz}`), new Vector3(1, 0, 0)],
    ]) {
      for (const [name, content] of Object.entries(files(rows))) {
        const found = measure(await read(name, content), 5);
        expect(found.area, name).toBeCloseTo(area, 4);
        expect(found.normals.map((each) => Math.round(each.dot(normal)))).toEqual(Array(rows.length - 2).fill(1));
      }
    }
  });

  test('leaves no hole where it crosses itself', async () => {
    expect(await read('a.obj', files(['0 0 0', '4 0 0', '1 3 0', '2 3 0'])['a.obj'])).toHaveLength(2 * 9);
  });
});

test.each([
  ['a.txt', 'not a GLB, OBJ, STL or PLY file', 'hello'],
  ...['glb', 'obj', 'stl', 'ply'].flatMap((format) => [
    [`a.${format}`, 'it is empty', ''],
    [`a.${format}`, new RegExp(`not an? ${format.toUpperCase()} file`), '<!doctype html><p>Not found</p>'.repeat(9)],
  ]),
  ['a.glb', 'could not be read as GLB', 'hello'],
  ['a.glb', 'no scene', SCENELESS_GLB],
  ['a.obj', 'face 2 names a vertex that is not among its 3', `${OBJ}f 1 2 4\n`],
  ['a.obj', 'face 2 names a vertex', `${OBJ}f 0 1 2\n`],
  ['a.obj', 'face 2 names a vertex', `${OBJ}f -4 1 2\n`],
  ['a.obj', 'the line "f 1 2 x"', `${OBJ}f 1 2 x\n`],
  ['a.obj', 'the line "f 1,2,3"', `${OBJ}f 1,2,3\n`],
  ['a.obj', 'the line "v 0,5,0" is not numbers set apart by spaces', `v 0,5,0\n${OBJ}`],
  ['a.obj', 'the line "v 1,234.5 0 0"', `v 1,234.5 0 0\n${OBJ}`],
  ['a.obj', 'cut short', `${OBJ}f 1 2`],
  ['a.obj', 'cut short', lines('v ')],
  ['a.obj', 'not in UTF-8', Buffer.from(`\ufeff${OBJ}`, 'utf16le')],
  ['a.obj', 'free-form', `${lines('v ')}cstype bspline\nsurf 0 1 0 1 1 2 3\n`],
  ['a.obj', 'no triangles', `${lines('v ')}l 1 2 3\n`],
  ['a.obj', 'all in one place', 'v 1 1 1\nf 1 1 1\n'],
  ['a.ply', 'face 1 names a vertex that is not among its 3', PLY.replace('3 0 1 2', '3 0 1 3')],
  ['a.ply', 'no triangles', PLY.replace(/element face.*\n.*\n/, '').replace('3 0 1 2\n', '')],
  ['a.ply', 'triangle strips', PLY.replace('element face', 'element tristrips')],
  ['a.ply', 'no list of vertex_indices', PLY.replace('vertex_indices', 'corners')],
  ['a.ply', 'no x, y and z', PLY.replace('float z', 'float height')],
  ['a.ply', 'names no format', PLY.replace('ascii', 'binary_compressed')],
  ['a.ply', 'not the records that its header announces', `${plyHeader({ faces: 2 })}${lines('')}3\n0\n1 2\n`],
  ['a.stl', 'cut short', 'x'.repeat(200)],
  ['a.stl', 'cut short', `${STL}solid b\n${FACET}`],
  ['a.stl', 'three vertices of three numbers', STL.replace('3 0 0', '3,5 0 0')],
  ['a.stl', 'counts no triangles, though data follows', binaryStl('', 0)],
  ['a.stl', 'no triangles', 'solid a\nendsolid a\n'],
])('a bad %s is refused: %s', async (name, reason, content) => {
  await expect(read(name, content)).rejects.toThrow(reason);
});

test.each([
  ['a.ply', new Blob([PLY.trimEnd()])],
  ['binary.ply', binaryPly()],
  ['a.stl', new Blob([STL.replace(/ a\n$/, '')])],
  ['binary.stl', binaryStl('solid a')],
  ['a.glb', GLB],
])('%s, cut at any byte after its signature, is refused as cut short', async (name, whole) => {
  for (let length = 4; length < whole.size; length++) {
    await expect(read(name, whole.slice(0, length)), `${length} bytes`).rejects.toThrow('cut short');
  }
});

describe('files from other programs', () => {
  const readSample = async (path: string, skip) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    return read(path, await readShared(path));
  };

  test.for([
    ['cases/files/two-objects.obj', 16],
    ['cases/files/comment.obj', 4],
    ['cases/files/face-colours.ply', 4],
    ['cases/files/cylinder-ngon.ply', 124],
    ['formats/obj-points-lines-faces.obj', 12],
    ['formats/obj-concave-ngon.obj', 64],
    ['formats/obj-line-continuation.obj', 66],
    ['formats/obj-spot-control-mesh.obj', 372],
    ['formats/obj-negative-indices.obj', 12],
    ['formats/obj-vertex-w.obj', 12],
    ['formats/ply-ascii-quads.ply', 12],
    ['formats/ply-ascii-extra-properties.ply', 12],
    ['formats/ply-binary-le.ply', 12],
    ['formats/stl-ascii.stl', 285],
    ['formats/stl-ascii-multibody.stl', 32],
    ['formats/stl-binary-solid-header.stl', 704],
    ['formats/gltf-spot-meshopt.glb', 5856],
  ])('%s has %i triangles', async ([path, triangles], { skip }) => {
    expect(await readSample(path, skip)).toHaveLength(9 * triangles);
  });

  test.for([
    ['formats/obj-concave-ngon.obj', 0.2455, Math.hypot(3.142 - 1.658, 3.091 - 1.605)],
    ['formats/obj-line-continuation.obj', 721.4, Math.hypot(10, 15, 10)],
  ])('%s has an area of %d', async ([path, area, diagonal], { skip }) => {
    // The areas and bounds are known to four digits.
    expect(measure(await readSample(path, skip), diagonal).area / area).toBeCloseTo(1, 2);
  });

  test.for([
    ['cases/files/badindex.obj', 'names a vertex'],
    ['cases/files/cutascii.ply', 'cut short'],
  ])('%s is refused: %s', async ([path, reason], { skip }) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    await expect(readSample(path, skip)).rejects.toThrow(reason);
  });
});

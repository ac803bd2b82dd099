// three's loader keeps coordinates as doubles, which a survey far from its origin needs, but drops every face of more
// than four corners. vtk.js keeps the faces, but rounds the coordinates. So each reads its own part.
import { Mesh } from 'three';
import type { TypedArray } from 'three';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { facesOf, meshOfFaces } from './polygons.js';
import { vtkPLYReader } from './vtk-readers.js';

/** One kind of record, as the header announces it. Neither library tells these, or holds a file to them. */
interface Element {
  name: string;
  count: number;
  /** Its lines of the header. */
  declaration: string;
}

const CUT_SHORT = 'it is cut short';
/** Put after a line, this is what vtk.js reads for a corner that the line lacks. Left alone, it would read 0. */
const MISSING_CORNER = 2 ** 32 - 1;

const recordsOf = (elements: Element[]): number => elements.reduce((sum, { count }) => sum + count, 0);
const indexOf = (elements: Element[], wanted: string): number => elements.findIndex(({ name }) => name === wanted);
const propertiesOf = ({ declaration }: Element): number => declaration.split('\nproperty').length - 1;
const wordsIn = (line: string): number => line.trim().split(/\s+/).length;

/** A file that announces these elements alone. */
function fileOf(format: string, elements: Element[], body: BlobPart): Promise<ArrayBuffer> {
  const declarations = elements.map(({ declaration }) => declaration).join('');
  return new Blob([`ply\nformat ${format} 1.0\n${declarations}end_header\n`, body]).arrayBuffer();
}

function elementsOf(header: string): Element[] {
  const declarations = (header.match(/^[ \t]*(element|property)\s.*/gm) ?? []).map((line) => `${line.trim()}\n`);
  return Array.from(declarations.join('').matchAll(/element\s+(\S+)\s+(\d+).*\n(property.*\n)*/g), (match) => ({
    name: match[1],
    count: Number(match[2]),
    declaration: match[0],
  }));
}

function readVertices(file: ArrayBuffer): TypedArray {
  const vertices = new PLYLoader().parse(file).getAttribute('position').array;
  if (vertices.length === 0) throw new Error('its vertices have no x, y and z');
  return vertices;
}

function readFaces(file: ArrayBuffer): Uint32Array[] {
  const reader = vtkPLYReader.newInstance({ duplicatePointsForFaceTexture: false });
  reader.parseAsArrayBuffer(file);
  const faces = [...facesOf(reader.getOutputData().getPolys().getData())];
  if (faces.length === 0) throw new Error('its faces have no list of vertex_indices');
  return faces;
}

async function readBinary(format: string, elements: Element[], body: ArrayBuffer): Promise<Mesh> {
  try {
    const vertices = readVertices(await fileOf(format, elements.slice(0, indexOf(elements, 'vertex') + 1), body));
    return meshOfFaces(vertices, readFaces(await fileOf(format, elements, body)));
  } catch (cause) {
    throw cause instanceof RangeError ? new Error(CUT_SHORT, { cause }) : cause;
  }
}

async function readText(elements: Element[], body: string): Promise<Mesh> {
  const lines = body.match(/^[ \t]*([-+.\d]|nan|inf).*/gim) ?? [];
  const [face, vertex] = [indexOf(elements, 'face'), indexOf(elements, 'vertex')];
  const { count } = elements[face];
  const sharesLines = vertex === 0 && wordsIn(lines[0] ?? '') > propertiesOf(elements[vertex]);
  if (sharesLines || lines.length > recordsOf(elements)) {
    // Only three reads records that are not one to a line.
    const geometry = new PLYLoader().parse(await fileOf('ascii', elements, lines.join('\n')));
    if ((geometry.index ?? geometry.getAttribute('position')).count >= 3 * count) return new Mesh(geometry);
    throw new Error('its lines are not the records that its header announces');
  }
  if (lines.length < recordsOf(elements.slice(0, Math.max(face, vertex) + 1))) throw new Error(CUT_SHORT);

  const linesOf = (index: number): string[] => {
    const first = recordsOf(elements.slice(0, index));
    return lines.slice(first, first + elements[index].count);
  };
  const faceLines = linesOf(face).map((line) => `${line} ${MISSING_CORNER}\n`);
  const faces = readFaces(await fileOf('ascii', [elements[face]], faceLines.join('')));
  const unfinished = faces.findIndex((corners) => corners.includes(MISSING_CORNER));
  if (unfinished >= 0) throw new Error(`${CUT_SHORT} in face ${unfinished + 1}`);
  return meshOfFaces(readVertices(await fileOf('ascii', [elements[vertex]], linesOf(vertex).join('\n'))), faces);
}

export function readPly(bytes: ArrayBuffer): Promise<Mesh> {
  // One character a byte, so that the header's length is also where a binary body starts.
  const text = new TextDecoder('latin1').decode(bytes);
  if (!/^\W*ply\s/.test(text)) throw new Error('it does not start with "ply": it is not a PLY file, or not in UTF-8');
  const end = /^[ \t]*end_header[ \t]*(\r\n?|\n)/m.exec(text);
  if (!end) throw new Error(`${CUT_SHORT} in its header`);
  const [header, bodyStart] = [text.slice(0, end.index), end.index + end[0].length];

  const format = /^\s*format\s+(ascii|binary_(little|big)_endian)/m.exec(header)?.[1];
  if (!format) throw new Error('its header names no format that PLY has');
  const elements = elementsOf(header).filter(({ count }) => count > 0);
  const has = (name: string): boolean => indexOf(elements, name) >= 0;
  if (!has('face') && has('tristrips')) throw new Error('its faces are triangle strips: export them as polygons');
  if (!has('face') || !has('vertex')) throw new Error(`it holds no triangles${has('vertex') ? ', only points' : ''}`);
  return format === 'ascii'
    ? readText(elements, text.slice(bodyStart))
    : readBinary(format, elements, bytes.slice(bodyStart));
}

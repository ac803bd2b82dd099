import type { Mesh } from 'three';
import { facesOf, meshOfFaces } from './polygons.js';
import { vtkOBJReader } from './vtk-readers.js';

/** A vertex with a decimal comma, or a face with a word in it. The reader would make up a number. */
const UNREADABLE_LINE = /^(v[ \t].*\d,\d|f[ \t].*[^-+.e/\d\s]).*/m;
/** The text stops inside a face of fewer than three corners, or a vertex of fewer than three numbers. */
const UNFINISHED_LINE = /^[vf](\s+\S+){0,2}\s*$/;

/**
 * The reader takes one bare statement a line: no comment, continuation or indent, only spaces and tabs between numbers,
 * and no end-of-file mark after them.
 */
function statementsOf(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/#.*/g, '')
    .replace(/\\[ \t]*\n/g, '')
    .replace(/,(?=\s)|[^\S \t\n]|[^\P{Cc}\n]+$/gmu, ' ')
    .replace(/^[ \t]+/gm, '');
}

/** three's `OBJLoader` fills concave faces, and loses the faces of an object that also has a point or a line. */
export function readObj(bytes: ArrayBuffer): Mesh {
  const text = statementsOf(new TextDecoder().decode(bytes));
  if (!/^v[ \t]+[-+.\d]/m.test(text)) throw new Error('it has no vertices: it is not an OBJ file, or not in UTF-8');
  if (UNFINISHED_LINE.test(text.slice(text.lastIndexOf('\n') + 1))) throw new Error('it is cut short');
  const unreadable = UNREADABLE_LINE.exec(text);
  if (unreadable) throw new Error(`the line "${unreadable[0].slice(0, 60)}" is not numbers with decimal points`);
  if (!/^f[ \t]/m.test(text)) {
    if (/^surf[ \t]/m.test(text)) throw new Error('its surfaces are free-form curves: export them as polygons');
    throw new Error('it holds no triangles: it is only points and lines, or cut short before its faces');
  }

  const reader = vtkOBJReader.newInstance();
  reader.parseAsText(text);
  const model = reader.getOutputData();
  return meshOfFaces(model.getPoints().getData(), facesOf(model.getPolys().getData()));
}

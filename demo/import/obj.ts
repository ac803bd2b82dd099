import type { Mesh } from 'three';
import { facesOf, meshOfFaces } from './polygons.js';
import { vtkOBJReader } from './vtk-readers.js';

/** A vertex or a face with more in it than plain numbers. The reader would make up a number. */
const ODD_LINE = /^(v[ \t].*[^-+.eE\d\s]|f[ \t].*[^-+.e/\d\s]).*/gm;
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

/** Takes a decimal comma, Fortran's exponent, and a suffix as in `1.0f`. */
function plainCoordinate(word: string): string | undefined {
  // In 1,234.5 or 1,2,3 a comma is something else.
  if (/[.,].*[.,]\d/.test(word)) return undefined;
  const number = word.replace(/,(?=\d)/, '.').replace(/d(?=[-+]?\d)/i, 'e');
  return String(Number(number) || parseFloat(number));
}

/** The number of a corner's vertex. */
function plainCorner(word: string): string | undefined {
  return /^[-+]?\d+(?!\d|,\d)/.exec(word)?.[0];
}

function plainLine(line: string): string {
  const [keyword, ...words] = line.trimEnd().split(/[ \t]+/);
  const numbers = keyword === 'v' ? words.slice(0, 3).map(plainCoordinate) : words.map(plainCorner);
  if (numbers.includes(undefined))
    throw new Error(`the line "${line.slice(0, 60)}" is not numbers set apart by spaces`);
  return [keyword, ...numbers].join(' ');
}

/** three's `OBJLoader` fills concave faces, and loses the faces of an object that also has a point or a line. */
export function readObj(bytes: ArrayBuffer): Mesh {
  const text = statementsOf(new TextDecoder().decode(bytes));
  if (!/^v[ \t]+[-+.\d]/m.test(text)) throw new Error('it has no vertices: it is not an OBJ file, or not in UTF-8');
  if (UNFINISHED_LINE.test(text.slice(text.lastIndexOf('\n') + 1))) throw new Error('it is cut short');
  const plainText = text.replace(ODD_LINE, plainLine);
  if (!/^f[ \t]/m.test(text)) {
    if (/^surf[ \t]/m.test(text)) throw new Error('its surfaces are free-form curves: export them as polygons');
    throw new Error('it holds no triangles: it is only points and lines, or cut short before its faces');
  }

  const reader = vtkOBJReader.newInstance();
  reader.parseAsText(plainText);
  const model = reader.getOutputData();
  return meshOfFaces(model.getPoints().getData(), facesOf(model.getPolys().getData()));
}

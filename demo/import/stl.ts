import { Mesh } from 'three';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';

const COUNT_OFFSET = 80;
const HEADER_BYTES = COUNT_OFFSET + 4;
const TRIANGLE_BYTES = 50;

function readText(text: string): Mesh {
  const facets = text.match(/facet\s+normal/g)?.length ?? 0;
  const end = text.lastIndexOf('endsolid');
  if (end < 0 || /facet\s+normal/.test(text.slice(end))) throw new Error('it is cut short');
  if (!text.includes('endfacet')) return new Mesh();
  const geometry = new STLLoader().parse(text);
  if (geometry.getAttribute('position').count < 3 * facets) {
    throw new Error('not every facet has three vertices of three numbers with decimal points');
  }
  return new Mesh(geometry);
}

/**
 * three's loader reads a whole file well. But it takes a padded or cut binary file for text if its header starts with
 * "solid", and any four bytes for a count of triangles to allocate.
 */
export function readStl(bytes: ArrayBuffer): Mesh {
  const count = bytes.byteLength < HEADER_BYTES ? Infinity : new DataView(bytes).getUint32(COUNT_OFFSET, true);
  const binaryLength = HEADER_BYTES + TRIANGLE_BYTES * count;
  if (count === 0 && bytes.byteLength >= HEADER_BYTES + TRIANGLE_BYTES) {
    throw new Error('its header counts no triangles, though data follows');
  }
  if (binaryLength <= bytes.byteLength) return new Mesh(new STLLoader().parse(bytes.slice(0, binaryLength)));

  const text = new TextDecoder().decode(bytes).toLowerCase();
  const start = /^\s*.{0,4}?(?=solid)/.exec(text);
  if (!start) throw new Error('it is cut short, or not an STL file in binary or UTF-8');
  return readText(text.slice(start[0].length));
}

// WGSL for reading and writing the records that src/base/record.ts lays out.

import { sizeOf, wgslStruct, type Layout } from '../src/base/record.ts';

/** A constructor call for the record, given an expression for each of its words. */
function construct(name: string, record: Layout, wordAt: (offset: number) => string): string {
  const members = Object.entries(record.fields).map(([field, type]) => {
    const words = Array.from({ length: sizeOf(type) }, (_, i) => wordAt(record[field] + i));
    const vector = (first: number): string => `bitcast<vec3f>(vec3u(${words.slice(first, first + 3).join(', ')}))`;
    if (type === 'mat3x3f') return `mat3x3f(${[0, 3, 6].map(vector).join(', ')})`;
    if (type === 'vec3f') return vector(0);
    if (type === 'vec4f') return `bitcast<vec4f>(vec4u(${words.join(', ')}))`;
    if (type === 'f32') return `bitcast<f32>(${words[0]})`;
    return type === 'u32' ? words[0] : `${type}(${words.join(', ')})`;
  });
  return `${name}(${members.join(', ')})`;
}

const capitals = (name: string): string => name.replace(/\B[A-Z]/g, '_$&').toUpperCase();

/** The struct, its size in rows, and `loadName(row)`. Buffers hold words, since a GPU may flush an integer that is loaded as a float. */
export function inRows(name: string, record: Layout, buffer: string): string {
  if (record.size % 4 !== 0) throw new Error(`${name} does not fill its rows`);
  const loads = Array.from({ length: record.size / 4 }, (_, row) => `  let row${row} = ${buffer}[at + ${row}u];\n`);
  const value = construct(name, record, (offset) => `row${offset >> 2}.${'xyzw'[offset & 3]}`);
  return `${wgslStruct(name, record.fields)}
const ${capitals(name)}_ROWS = ${record.size / 4}u;
fn load${name}(at: u32) -> ${name} {\n${loads.join('')}  return ${value};\n}`;
}

/** The struct, and `unpackName(words)`, for a record that lies in one vector. */
export function inVector(name: string, record: Layout, vector: string): string {
  const value = construct(name, record, (offset) => `words.${'xyzw'[offset]}`);
  return `${wgslStruct(name, record.fields)}\nfn unpack${name}(words: ${vector}) -> ${name} {\n  return ${value};\n}`;
}

/** The struct, and `storeName(index, record)`, for a record of single words in an array of them. */
export function inWords(name: string, record: Layout, array: string): string {
  const stores = Object.keys(record.fields).map(
    (field) => `  ${array}[${record.size}u * index + ${record[field]}u] = bitcast<u32>(record.${field});\n`,
  );
  return `${wgslStruct(name, record.fields)}\nfn store${name}(index: u32, record: ${name}) {\n${stores.join('')}}`;
}

/** `NAME_SIZE`, and `NAME_FIELD` for each field, for a record whose words are read one at a time. */
export function asOffsets(name: string, record: Layout): string {
  return [...Object.keys(record.fields), 'size']
    .map((field) => `const ${capitals(name)}_${capitals(field)} = ${record[field]}u;`)
    .join('\n');
}

/** `storeName(row, record)`, for a record that `inRows` declares. */
export function toRows(name: string, record: Layout, buffer: string): string {
  const words = Object.entries(record.fields).flatMap(([field, type]) => {
    const parts = sizeOf(type) === 1 ? [''] : Array.from({ length: sizeOf(type) }, (_, i) => `.${'xyzw'[i]}`);
    return parts.map((part) => `bitcast<u32>(record.${field}${part})`);
  });
  const stores = Array.from(
    { length: record.size / 4 },
    (_, row) => `  ${buffer}[at + ${row}u] = vec4u(${words.slice(4 * row, 4 * row + 4).join(', ')});\n`,
  );
  return `fn store${name}(at: u32, record: ${name}) {\n${stores.join('')}}`;
}

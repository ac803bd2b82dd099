// Records in flat buffers are laid out here, once. TypeScript gets each field's offset, and the build derives the
// same record's WGSL from `fields`.

/** How many 32-bit words each type takes. Nothing is padded. */
const WORDS = { u32: 1, f32: 1, 'atomic<u32>': 1, vec2u: 2, vec3u: 3, vec3f: 3, vec4f: 4, mat3x3f: 9 };

/** A WGSL type or, in a record that only the CPU reads, a count of the buffer's elements. */
export type Fields = Readonly<Record<string, keyof typeof WORDS | number>>;

export type Layout<Own extends Fields = Fields> = { readonly [Name in keyof Own]: number } & {
  readonly size: number;
  readonly fields: Own;
};

/** One array of records, seen both ways. */
export interface Records {
  readonly words: Uint32Array;
  readonly floats: Float32Array;
}

export function sizeOf(type: Fields[string]): number {
  return typeof type === 'number' ? type : WORDS[type];
}

/* @__NO_SIDE_EFFECTS__ */
export function defineRecord<const Own extends Fields>(fields: Own): Layout<Own> {
  const offsets: Record<string, number> = {};
  let size = 0;
  for (const [name, type] of Object.entries(fields)) {
    offsets[name] = size;
    size += sizeOf(type);
  }
  return { ...offsets, size, fields } as Layout<Own>;
}

/** WGSL pads a struct's vectors to 16 bytes, so only a record that needs no such padding can be a buffer's type. */
export function wgslStruct(name: string, fields: Fields): string {
  const members = Object.entries(fields).map(([member, type]) => `  ${member}: ${type},\n`);
  return `struct ${name} {\n${members.join('')}}\n`;
}

/** For a record of single words. A field that is left out is 0. */
export function packWords(fields: Fields, values: Partial<Record<string, number>>, out: DataView): void {
  let at = 0;
  for (const name in fields) {
    if (fields[name] === 'f32') out.setFloat32(at, values[name] ?? 0, true);
    else out.setUint32(at, values[name] ?? 0, true);
    at += 4 * sizeOf(fields[name]);
  }
}

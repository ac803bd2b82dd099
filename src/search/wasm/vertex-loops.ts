import type { VertexLoops } from '../../mesh/deform/deformed-mesh.js';
import { NO_ROOM } from './heap.js';
import { wasmFilter, type WasmFilter } from './wasm-filter.js';

/** The module reads a vertex as four floats. */
const OVERRUN = 4;

export const wasmLoops: VertexLoops = {
  skin: (indices, { rest, weights, joints }, maps) =>
    run([indices, rest, weights, joints], maps, 4 * rest.length + suspectBytes(indices), (wasm, mapsAt, out, at) => {
      wasm.exports.skin(rest.length / 3, at[1], mapsAt, at[2], at[3], out);
      return {
        vertices: new Float32Array(wasm.heap.words.buffer, out, rest.length).slice(),
        suspects: suspectsOf(wasm, indices, at[0], out, out + 4 * rest.length),
      };
    }),
  listSuspects: (indices, vertices) =>
    run([indices], vertices, suspectBytes(indices), (wasm, verticesAt, out, at) =>
      suspectsOf(wasm, indices, at[0], verticesAt, out),
    ),
};

function suspectBytes(indices: Uint32Array): number {
  return (4 * indices.length) / 3;
}

function suspectsOf(
  wasm: WasmFilter,
  indices: Uint32Array,
  indicesAt: number,
  verticesAt: number,
  out: number,
): Int32Array {
  const count = wasm.exports.listSuspects(indices.length / 3, indicesAt, verticesAt, out);
  return wasm.heap.words.slice(out / 4, out / 4 + count);
}

/** Gives `work` the addresses of a copy of `own`, of room for its output, and of `shared`. Undefined without room. */
function run<Result>(
  shared: ArrayBufferView[],
  own: ArrayBufferView,
  outBytes: number,
  work: (wasm: WasmFilter, own: number, out: number, shared: number[]) => Result,
): Result | undefined {
  const wasm = wasmFilter();
  const sharedAt = wasm?.sharedArrays.hold(shared);
  if (!wasm || !sharedAt) return undefined;
  const bytes = own.byteLength + outBytes + OVERRUN;
  const address = wasm.heap.take(bytes);
  try {
    if (address === NO_ROOM) return undefined;
    wasm.heap.write(own, address);
    return work(wasm, address, address + own.byteLength, sharedAt);
  } finally {
    if (address !== NO_ROOM) wasm.heap.give(address, bytes);
    wasm.sharedArrays.release(shared);
  }
}

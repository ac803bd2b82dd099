import type { VertexLoops } from '../../mesh/deform/deformed-mesh.js';
import { NO_ROOM } from './heap.js';
import { wasmFilter, type WasmFilter } from './wasm-filter.js';

/** The module reads and writes a vertex as four floats. */
const OVERRUN = 4;

export const wasmLoops: VertexLoops = {
  skin: ({ rest, weights, joints }, maps) =>
    run([rest, weights, joints], maps, 4 * rest.length, ({ exports, heap }, mapsAt, out, at) => {
      exports.skin(rest.length / 3, at[0], mapsAt, at[1], at[2], out);
      return new Float32Array(heap.words.buffer, out, rest.length).slice();
    }),
  listSuspects: (indices, vertices) =>
    run([indices], vertices, (4 * indices.length) / 3, ({ exports, heap }, verticesAt, out, at) =>
      heap.words.slice(out / 4, out / 4 + exports.listSuspects(indices.length / 3, at[0], verticesAt, out)),
    ),
};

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

import type { VertexLoops } from '../../mesh/deform/deformed-mesh.js';
import { wasmFilter } from './wasm-filter.js';

/** Each leaves its result where its first array was. */
export const wasmLoops: VertexLoops = {
  skin({ rest, weights, joints }, maps) {
    const wasm = wasmFilter();
    return wasm?.heap.withCopies([rest, maps, weights, joints], 0, (at, mapsAt, weightsAt, jointsAt) => {
      wasm.exports.skin(rest.length / 3, at, mapsAt, weightsAt, jointsAt);
      return new Float32Array(wasm.heap.words.buffer, at, rest.length).slice();
    });
  },
  listSuspects(indices, vertices) {
    const wasm = wasmFilter();
    return wasm?.heap.withCopies([indices, vertices], 0, (at, verticesAt) =>
      wasm.heap.words.slice(at / 4, at / 4 + wasm.exports.listSuspects(indices.length / 3, at, verticesAt)),
    );
  },
};

import binary from '../../../assembly/index.ts?compiled';

/** What assembly/index.ts exports. A start returns 0 for input that float32 can't filter. A `copy` is a mesh's address. */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  firstFreeByte(): number;
  forgetScene(): void;
  skin(count: number, rest: number, maps: number, weights: number, joints: number, out: number): void;
  listSuspects(count: number, indices: number, vertices: number, out: number): number;
  boundNodes(copy: number, count: number): void;
  fitNode(copy: number, node: number): void;
  fitAllNodes(copy: number, count: number): void;
  startMovingBox(mask: number): number;
  startRestingBox(mask: number, layers: number): number;
  nextBody(): number;
  startLine(copy: number): number;
  startBox(copy: number): number;
  startCapsule(copy: number): number;
  startPoint(copy: number): number;
  nextTriangle(): number;
  startRestingPair(copyA: number, copyB: number): number;
  nextRestingPair(): number;
  nextNearerPair(): number;
  startMovingPair(copyA: number, copyB: number): number;
  nextMovingPair(): number;
  exceeds(count: number, largest: number): number;
  linkRecords(records: number, count: number, latest: number, earlier: number): void;
  listRecords(records: number, latest: number, earlier: number, casts: number): number;
  findFractions(count: number, isFloat32: boolean): void;
  runCasts(
    castsLeft: number,
    mode: number,
    side: number,
    moving: boolean,
    lists: boolean,
    isOneBody: boolean,
    bodyCount: number,
  ): number;
}

export interface Imports {
  fetchNode: (index: number, into: number) => void;
  fetchBody: (index: number, into: number) => void;
  fetchCopy: (index: number, into: number, maySketch: number) => number;
}

let compiled: WebAssembly.Module | undefined;

/** Throws where WebAssembly or its SIMD is missing or forbidden, or there is no memory for it. */
export function instantiate(scene: Imports): Exports {
  compiled ??= new WebAssembly.Module(Uint8Array.from(binary.match(/../g) ?? [], (byte) => parseInt(byte, 16)));
  return new WebAssembly.Instance(compiled, { scene: { ...scene } }).exports as unknown as Exports;
}

// The imports through which the module reads the scene. Each writes one record of the cache at `into`.

export declare function fetchNode(index: i32, into: usize): void;
export declare function fetchBody(index: i32, into: usize): void;
/** Returns the copy's address. A sketch is not written to the cache, since each cast counts against its budget. */
export declare function fetchCopy(index: i32, into: usize, maySketch: bool): usize;

// The imports through which the module reads the scene. Each writes one record of the cache at `into`.

export declare function fetchNode(index: i32, into: usize): void;
export declare function fetchBody(index: i32, into: usize): void;
export declare function fetchCopy(index: i32, into: usize): void;

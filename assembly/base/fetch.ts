// WebAssembly has no way to bring bytes into the cache but to read them, and only a tight loop waits for many at once.

const FETCHED = memory.data(4, 4);

export function fetch(at: usize, bytes: usize): i32 {
  return load<i32>(at) ^ load<i32>(at + bytes - 4);
}

/** Or the reads would be optimised away. */
export function keepFetched(sum: i32): void {
  store<i32>(FETCHED, sum);
}

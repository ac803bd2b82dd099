// The scene is fetched a record at a time, so a query costs what it touches, however large the world is.

import { CACHED_BODIES, CACHED_BODY, CACHED_NODE, CACHED_NODES, MEMORY } from '../generated';
import { fetchBody, fetchNode } from '../scene';

/** A record is current while its tag is this plus its index. */
let epoch: u64 = 0;

export function forgetScene(): void {
  epoch += 1 << 22;
}

export function cachedNode(index: i32): usize {
  const at = MEMORY.nodes + CACHED_NODE.size * (index & (CACHED_NODES - 1));
  if (load<u64>(at, CACHED_NODE.tag) !== epoch + index) {
    fetchNode(index, at);
    store<u64>(at, epoch + index, CACHED_NODE.tag);
  }
  return at;
}

export function cachedBody(index: i32): usize {
  const at = MEMORY.bodies + CACHED_BODY.size * (index & (CACHED_BODIES - 1));
  if (load<u64>(at, CACHED_BODY.tag) !== epoch + index) {
    fetchBody(index, at);
    store<u64>(at, epoch + index, CACHED_BODY.tag);
  }
  return at;
}

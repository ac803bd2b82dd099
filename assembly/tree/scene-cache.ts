// The scene is fetched a record at a time, so a query costs what it touches, however large the world is.

import { CACHED_BODIES, CACHED_BODY, CACHED_NODE, CACHED_NODES, MEMORY } from '../generated';
import { fetchBody, fetchNode } from '../scene';

@unmanaged
export class SceneCache {
  /** A record is current while its tag is this plus its index. */
  epoch: u64;

  forget(): void {
    this.epoch += 1 << 22;
  }

  @inline
  node(index: i32): usize {
    const at = MEMORY.nodes + CACHED_NODE.size * (index & (CACHED_NODES - 1));
    if (load<u64>(at, CACHED_NODE.tag) !== this.epoch + index) {
      fetchNode(index, at);
      store<u64>(at, this.epoch + index, CACHED_NODE.tag);
    }
    return at;
  }

  @inline
  body(index: i32): usize {
    const at = MEMORY.bodies + CACHED_BODY.size * (index & (CACHED_BODIES - 1));
    if (load<u64>(at, CACHED_BODY.tag) !== this.epoch + index) {
      fetchBody(index, at);
      store<u64>(at, this.epoch + index, CACHED_BODY.tag);
    }
    return at;
  }
}

export const sceneCache = changetype<SceneCache>(memory.data(offsetof<SceneCache>(), 16));

export function forgetScene(): void {
  sceneCache.forget();
}

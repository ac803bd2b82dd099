import { BODY_DETAILS, CACHED_NODE, DONE, NODE } from '../generated';
import { sceneCache } from './scene-cache';
import { EXHAUSTED, Stack, STACK_BYTES } from './stack';

/** Goes through the bodies whose boxes a probe reaches, as src/scene/body-walk.ts does. */
@unmanaged
export class BodyWalk {
  /** What is at hand: a node's index, or the bitwise complement of a body's. */
  link: i32;
  private mask: u32;
  private layers: u32;
  /** The stack lies after it in memory. */
  private stackStart: v128;

  /** `mask` has the layers to find. For a body that looks for pairs `layers` are its own, and else 0. */
  start(mask: u32, layers: u32): void {
    this.link = 0;
    this.mask = mask;
    this.layers = layers;
    this.stack.clear();
  }

  /** The next body's index, or DONE. */
  next<Probe>(probe: Probe): i32 {
    do {
      if (this.link >= 0) this.openNode<Probe>(probe);
      if (!this.moveOn(probe.limit)) return DONE;
    } while (this.link >= 0);
    return ~this.link;
  }

  // The two steps of `next`, for those who take them for many walks in turn.

  @inline
  openNode<Probe>(probe: Probe): void {
    const node = sceneCache.node(this.link);
    const passed = probe.test(node);
    // Its children lie anywhere, so each goes by its parent and its slot.
    this.stack.push(this.link << 3, 255, this.mayHoldAny(node) ? passed : 0);
  }

  @inline
  moveOn(limit: v128): bool {
    const child = this.stack.take(limit);
    if (child === EXHAUSTED) return false;
    this.link = load<i32>(sceneCache.node(child >> 3) + 4 * (child & 7), CACHED_NODE.links);
    return true;
  }

  private get stack(): Stack {
    return changetype<Stack>(changetype<usize>(this) + offsetof<BodyWalk>('stackStart'));
  }

  private mayHoldAny(node: usize): bool {
    if ((load<u32>(node, NODE.details + BODY_DETAILS.layers) & this.mask) === 0) return false;
    return this.layers === 0 || (load<u32>(node, NODE.details + BODY_DETAILS.masks) & this.layers) !== 0;
  }
}

export const BODY_WALK_BYTES = offsetof<BodyWalk>('stackStart') + STACK_BYTES;

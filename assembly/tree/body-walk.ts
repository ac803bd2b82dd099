import { first } from '../base/lanes';
import { BODY_DETAILS, CACHED_NODE, DONE, NODE } from '../generated';
import { cachedNode } from './scene-cache';
import { ENTRY_BYTES, entryOf, keyAt, placeAt, STACK_BYTES } from './stack';

const STACK = memory.data(STACK_BYTES, 16);

function linkOf(node: usize, slot: u32): i32 {
  return load<i32>(node + (slot << 2), CACHED_NODE.links);
}

/** Goes through the bodies whose boxes a probe reaches, as src/scene/body-walk.ts does. */
@unmanaged
export class BodyWalk {
  private top: usize;
  private mask: u32;
  private layers: u32;

  /** `mask` has the layers to find. For a body that looks for pairs `layers` are its own, and else 0. */
  start(mask: u32, layers: u32): void {
    store<u64>(STACK, 0);
    this.top = STACK + ENTRY_BYTES;
    this.mask = mask;
    this.layers = layers;
  }

  /** The next body's index, or DONE. */
  next<Probe>(probe: Probe): i32 {
    let top = this.top;
    while (top !== STACK) {
      top -= ENTRY_BYTES;
      if (keyAt(top) > first(probe.limit)) continue;
      let link = <i32>placeAt(top);
      while (link >= 0) {
        const node = cachedNode(link);
        const passed = probe.test(node);
        if (passed === 0 || !this.mayHoldAny(node)) break;
        if ((passed & (passed - 1)) === 0) {
          link = linkOf(node, ctz(passed));
          continue;
        }
        const bottom = top;
        for (let rest = passed; rest !== 0; rest &= rest - 1) {
          const entry = entryOf(ctz(rest), linkOf(node, ctz(rest)));
          let at = top;
          for (; at > bottom && load<u64>(at - ENTRY_BYTES) < entry; at -= ENTRY_BYTES)
            store<u64>(at, load<u64>(at - ENTRY_BYTES));
          store<u64>(at, entry);
          top += ENTRY_BYTES;
        }
        break;
      }
      if (link < 0) {
        this.top = top;
        return ~link;
      }
    }
    this.top = top;
    return DONE;
  }

  private mayHoldAny(node: usize): bool {
    if ((load<u32>(node, NODE.details + BODY_DETAILS.layers) & this.mask) === 0) return false;
    return this.layers === 0 || (load<u32>(node, NODE.details + BODY_DETAILS.masks) & this.layers) !== 0;
  }
}

export const bodyWalk = changetype<BodyWalk>(memory.data(offsetof<BodyWalk>(), 16));

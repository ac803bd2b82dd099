import { fitted } from '../base/arrays.js';
import { boxArea, growBox } from '../tree/box.js';

const union = /* @__PURE__ */ new Float64Array(6);

/**
 * The exact boxes behind a body tree. They go by "targets", as its links do: a node's index, or the complement of a
 * body's. The bodies' lie in the bodies' order, so that moving many writes in order.
 */
export class TreeBoxes {
  ofBodies = new Float64Array(0);
  ofNodes = new Float64Array(0);

  fitBodies(count: number): void {
    this.ofBodies = fitted(this.ofBodies, 6 * count);
  }

  fitNodes(count: number): void {
    this.ofNodes = fitted(this.ofNodes, 6 * count);
  }

  copy(target: number, out: Float64Array, into: number): void {
    const boxes = target < 0 ? this.ofBodies : this.ofNodes;
    const at = 6 * (target ^ (target >> 31));
    out[into] = boxes[at];
    out[into + 1] = boxes[at + 1];
    out[into + 2] = boxes[at + 2];
    out[into + 3] = boxes[at + 3];
    out[into + 4] = boxes[at + 4];
    out[into + 5] = boxes[at + 5];
  }

  nodeArea(node: number): number {
    return boxArea(this.ofNodes, 6 * node);
  }

  /** Of the box round a target and the body at `index`. */
  unionArea(target: number, index: number): number {
    this.copy(target, union, 0);
    growBox(union, 0, this.ofBodies, 6 * index);
    return boxArea(union, 0);
  }

  growNode(node: number, index: number): void {
    growBox(this.ofNodes, 6 * node, this.ofBodies, 6 * index);
  }

  /** Brings bodies' boxes into the cache. They lie anywhere, and only a tight loop waits for many at once. */
  fetch(indices: Int32Array, count: number): void {
    const { ofBodies } = this;
    let sum = 0;
    for (let i = 0; i < count; i++) sum += ofBodies[6 * indices[i]] + ofBodies[6 * indices[i] + 5];
    // Or the sum would be optimised away.
    union[0] = sum;
  }
}

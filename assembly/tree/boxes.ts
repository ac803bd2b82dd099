import { add, allW, allX, allY, allZ, mul, sub, times } from '../base/lanes';
import { NODE } from '../generated';
import { gridOf, sides } from './node';

/** Four children of a node, by their centres and half sizes. */
@unmanaged
export class Boxes {
  x: v128;
  y: v128;
  z: v128;
  halfX: v128;
  halfY: v128;
  halfZ: v128;

  /** Measured from `origin`, and scaled by `weight`. */
  load(node: usize, half: i32, origin: v128, weight: v128): void {
    const grid = gridOf(node);
    const corner = mul(sub(grid, origin), weight);
    const step = times(mul(allW(grid), weight), 0.5);
    const lowX = sides(node + NODE.lowX, half);
    const highX = sides(node + NODE.highX, half);
    this.x = add(mul(add(highX, lowX), allX(step)), allX(corner));
    this.halfX = mul(sub(highX, lowX), allX(step));
    const lowY = sides(node + NODE.lowY, half);
    const highY = sides(node + NODE.highY, half);
    this.y = add(mul(add(highY, lowY), allY(step)), allY(corner));
    this.halfY = mul(sub(highY, lowY), allY(step));
    const lowZ = sides(node + NODE.lowZ, half);
    const highZ = sides(node + NODE.highZ, half);
    this.z = add(mul(add(highZ, lowZ), allZ(step)), allZ(corner));
    this.halfZ = mul(sub(highZ, lowZ), allZ(step));
  }
}

export const boxes = changetype<Boxes>(memory.data(offsetof<Boxes>(), 16));

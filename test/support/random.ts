export type Point = [number, number, number];

/** Seeded random numbers, the same in every runtime. */
export class Random {
  constructor(private state: number) {}

  /** In [0, 1): a Weyl sequence through MurmurHash3's finaliser. */
  next(): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  between(min: number, max: number): number {
    return min + (max - min) * this.next();
  }

  /** Both ends included. */
  integer(min: number, max: number): number {
    return Math.floor(this.between(min, max + 1));
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.integer(0, items.length - 1)];
  }

  /** In the cube from -reach to reach. */
  point(reach = 1): Point {
    return this.pointInBox([-reach, -reach, -reach], [reach, reach, reach]);
  }

  pointInBox(min: ArrayLike<number>, max: ArrayLike<number>): Point {
    return [this.between(min[0], max[0]), this.between(min[1], max[1]), this.between(min[2], max[2])];
  }

  /** With whole coordinates from -reach to reach. */
  latticePoint(reach: number): Point {
    return [this.integer(-reach, reach), this.integer(-reach, reach), this.integer(-reach, reach)];
  }

  /** Uniform on the unit sphere. */
  direction(): Point {
    const z = this.between(-1, 1);
    const angle = this.between(0, 2 * Math.PI);
    const radius = Math.sqrt(1 - z * z);
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  }
}

/** Union and find. Each member also knows whether it is opposed to its set's leader, which is the lowest member. */
export class DisjointSets {
  private readonly parents: Uint32Array;
  private readonly opposesParent: Uint8Array;

  constructor(count: number) {
    this.parents = new Uint32Array(count).map((_, member) => member);
    this.opposesParent = new Uint8Array(count);
  }

  leaderOf(member: number): number {
    const { parents, opposesParent } = this;
    while (parents[member] !== member) {
      const parent = parents[member];
      opposesParent[member] ^= opposesParent[parent];
      member = parents[member] = parents[parent];
    }
    return member;
  }

  opposesLeader(member: number): boolean {
    let opposes = 0;
    this.leaderOf(member);
    for (; this.parents[member] !== member; member = this.parents[member]) opposes ^= this.opposesParent[member];
    return opposes === 1;
  }

  /** Does nothing if they are in one set already. */
  join(a: number, b: number, areOpposed = false): void {
    const first = this.leaderOf(a);
    const second = this.leaderOf(b);
    if (first === second) return;
    const follower = Math.max(first, second);
    this.opposesParent[follower] = +areOpposed ^ +this.opposesLeader(a) ^ +this.opposesLeader(b);
    this.parents[follower] = Math.min(first, second);
  }
}

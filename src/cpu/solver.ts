import type { Body } from '../scene/body.js';
import type { Scene } from '../scene/scene.js';
import type { HitList } from './hit-list.js';

/**
 * Answers casts or points one at a time: by searching the scene, or from the candidates that the GPU found.
 * Both ways go through the same tests, which is why the backends agree.
 */
export interface Solver {
  readonly hits: HitList;
  /** What the best result so far ranks by, lowest first. Infinity while there is none. */
  readonly key: number;
  begin(query: number): void;
  search(scene: Scene): void;
  /** Tests one candidate. */
  consider(body: Body, triangle: number): void;
  /** Takes a candidate on the GPU's word, with its key as the GPU has it in `estimates[at]`. */
  accept(body: Body, triangle: number, estimates: Float32Array, at: number): void;
  /** A shorter way from `begin` to `finish` for a query's only candidate. False if it must go the long way. */
  acceptAlone?(query: number, body: Body, triangle: number): boolean;
  finish(): void;
}

/** The same for pairs of bodies. */
export interface PairSolver<Result> {
  readonly key: number;
  /** Whether `finish` had to search this pair's octrees for something that the kernels don't look for. */
  readonly hasSearched?: boolean;
  begin(a: Body, b: Body): void;
  search(): void;
  consider(triangleA: number, triangleB: number): void;
  finish(): Result | undefined;
}

/** The best triangle so far: by key, then by lowest body id, then by lowest triangle number. */
export class Best {
  key = Infinity;
  body: Body | undefined = undefined;
  triangle = 0;

  clear(): void {
    this.key = Infinity;
    this.body = undefined;
  }

  offer(key: number, body: Body, triangle: number): boolean {
    if (key > this.key) return false;
    if (key === this.key && this.body) {
      const order = body.id - this.body.id || body.mesh.numbers[triangle] - body.mesh.numbers[this.triangle];
      if (order >= 0) return false;
    }
    this.key = key;
    this.body = body;
    this.triangle = triangle;
    return true;
  }
}

import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import { review, WAIT } from '../mesh/deform/review.js';
import type { Scene } from './scene.js';
import type { BodyId } from './types.js';

/** A turn takes steps until it has lasted this many milliseconds. A pause follows, so that a frame of many calls has few. */
const TURN = 2;
const PAUSE = 4;
/** A review that finds no better tree is followed by a pause this many times as long as its steps took, up to a limit. */
const REST = 8;
const LONGEST_REST = 100;
/** A long query goes on with a review for this share of its own time, which is about what a decayed tree wastes. */
const QUERY_SHARE = 0.5;
/** How many waiting bodies a turn looks at, to find one that a query has reached. */
const MOST_PASSED = 64;

/**
 * Gives deformed bodies new octrees as theirs decay, a short step at a time. When it does so decides nothing but which
 * of several equally good answers is named.
 */
export class Upkeep {
  /**
   * The bodies whose vertices have changed since their last review, the longest waiting first, and whether a query
   * reached the vertices before. A frame's first call comes before any can have reached the new ones.
   */
  readonly waiting = new Map<BodyId, boolean>();
  private work: Generator<typeof WAIT | void, boolean> | undefined;
  private nextTurn = 0;
  /** Milliseconds, on the review at hand. */
  private spent = 0;

  constructor(private readonly scene: Scene) {}

  /** May edit the scene. */
  advance(): void {
    if (!this.work && this.waiting.size === 0) return;
    const now = performance.now();
    if (now >= this.nextTurn) this.takeTurn(now);
  }

  /** Runs `solve`, and then more steps if it took long. May edit the scene. */
  after<Result>(solve: () => Result): Result {
    if (!this.work) return solve();
    const began = performance.now();
    const result = solve();
    let now = performance.now();
    const until = now + QUERY_SHARE * (now - began) - PAUSE;
    while (this.work && now < until) now = this.takeTurn(now);
    return result;
  }

  /** Returns the time at which it ended. */
  private takeTurn(began: number): number {
    this.work ??= this.reviewNext();
    let step, now;
    do [step, now] = [this.work.next(), performance.now()];
    while (!step.done && step.value !== WAIT && now < began + TURN);
    const { done, value: hasReplaced } = step;
    this.spent += now - began;
    this.nextTurn = now + Math.max(PAUSE, done && !hasReplaced ? Math.min(REST * this.spent, LONGEST_REST) : 0);
    if (done) [this.work, this.spent] = [undefined, 0];
    return now;
  }

  /** Returns whether it gave a body a new tree. */
  private *reviewNext(): Generator<typeof WAIT | void, boolean> {
    const { waiting, scene } = this;
    let passed = 0;
    for (const [id, wasReached] of waiting) {
      if (passed++ === MOST_PASSED) return false;
      const mesh = this.meshOf(id);
      waiting.delete(id);
      if (!mesh) continue;
      if (!wasReached && !mesh.isReached) {
        waiting.set(id, false);
        continue;
      }
      const scaffold = yield* review(mesh);
      const latest = this.meshOf(id);
      if (!scaffold || latest?.deformable !== mesh.deformable) return false;
      scene.setMesh(scene.indexOf(id) as number, latest.onScaffold(scaffold));
      return true;
    }
    return false;
  }

  private meshOf(id: BodyId): DeformedMesh | undefined {
    const index = this.scene.indexOf(id);
    const mesh = index !== undefined && this.scene.bodies.meshOf(index);
    return mesh instanceof DeformedMesh ? mesh : undefined;
  }
}

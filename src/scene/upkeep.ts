import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import { review } from '../mesh/deform/review.js';
import type { Scene } from './scene.js';
import type { BodyId } from './types.js';

/** Milliseconds from one step to the next, so that a frame of many calls takes few. */
const PAUSE = 4;
/** How many waiting bodies a step looks at, to find one that a query has reached. */
const MOST_PASSED = 64;

/** Gives deformed bodies new octrees as theirs decay, a short step at a time. No answer depends on when. */
export class Upkeep {
  /** The bodies whose vertices have changed since their last review, the longest waiting first. */
  readonly waiting = new Set<BodyId>();
  private work: Generator<unknown, void> | undefined;
  private nextStep = 0;

  constructor(private readonly scene: Scene) {}

  /** May edit the scene. */
  advance(): void {
    if ((!this.work && this.waiting.size === 0) || performance.now() < this.nextStep) return;
    this.work ??= this.reviewNext();
    if (this.work.next().done) this.work = undefined;
    this.nextStep = performance.now() + PAUSE;
  }

  private *reviewNext(): Generator<unknown, void> {
    const { waiting, scene } = this;
    let passed = 0;
    for (const id of waiting) {
      if (passed++ === MOST_PASSED) return;
      const mesh = this.meshOf(id);
      waiting.delete(id);
      if (mesh && !mesh.isReached) waiting.add(id);
      if (!mesh?.isReached) continue;
      const scaffold = yield* review(mesh);
      const latest = this.meshOf(id);
      if (scaffold && latest?.deformable === mesh.deformable)
        scene.setMesh(scene.indexOf(id) as number, latest.onScaffold(scaffold));
      return;
    }
  }

  private meshOf(id: BodyId): DeformedMesh | undefined {
    const index = this.scene.indexOf(id);
    const mesh = index !== undefined && this.scene.bodies.meshOf(index);
    return mesh instanceof DeformedMesh ? mesh : undefined;
  }
}

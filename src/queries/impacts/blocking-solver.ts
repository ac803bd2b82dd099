import { vec3At } from '../../geometry/vectors.js';
import type { Body } from '../../scene/body.js';
import { MOST_PASSES, Passage } from '../blocking/passage.js';
import { PairEncounter, type PairTouch } from './pair-encounter.js';
import { ImpactSolver } from './solver.js';
import type { Impact } from './types.js';

/** Whether a touch blocks depends on what the pair starts out on. So it gathers all the touches, and judges them last. */
export class BlockingImpactSolver extends ImpactSolver {
  private found: PairTouch[] = [];
  private readonly passage = new Passage();
  private readonly encounter = new PairEncounter();
  /** For a touch that blocks though its own triangles pass. */
  private cutNormal: Float64Array | undefined;

  override begin(a: Body, b: Body): void {
    super.begin(a, b);
    this.found = [];
  }

  override consider(triangleA: number, triangleB: number): void {
    if (this.touches(triangleA, triangleB)) this.found.push({ time: this.touch.fraction, triangleA, triangleB });
  }

  override finish(): Impact | undefined {
    const { found, encounter, passage } = this;
    found.sort((x, y) => x.time - y.time || x.triangleA - y.triangleA || x.triangleB - y.triangleB);
    encounter.begin(this.a, this.b, 2 * this.advance.loosest, found);
    let normal: Float64Array | undefined;
    for (const { time, triangleA, triangleB } of found) {
      if (time >= this.key) break;
      if (!this.blocks(time, triangleA, triangleB) || this.touch.fraction >= this.key) continue;
      this.keep(triangleA, triangleB);
      normal = encounter.fromAToB(this.cutNormal ?? passage.normal);
    }
    const impact = super.finish();
    return impact && normal && Object.assign(impact, { normal: vec3At(normal, 0) });
  }

  /** Leaves the advance at the touch that does. */
  private blocks(first: number, triangleA: number, triangleB: number): boolean {
    const { encounter, passage, touch } = this;
    const isStraight = this.a.motion.isStraight && this.b.motion.isStraight;
    touch.fraction = first;
    this.cutNormal = undefined;
    for (let passes = 0; passes < MOST_PASSES; passes++) {
      encounter.place(touch.fraction, triangleA, triangleB);
      if (!passage.passes(encounter, passes > 0) || (this.cutNormal = encounter.findCut(passage))) break;
      if (isStraight || !this.touchesAgain(triangleA, triangleB, encounter.fromAToB(passage.shift))) return false;
    }
    // Their places at that time, with no shift.
    return this.touchesAgain(triangleA, triangleB, new Float64Array(3));
  }

  /** From the time at hand on, with B moved by `shift`. */
  private touchesAgain(triangleA: number, triangleB: number, shift: Float64Array): boolean {
    const { advance, stretch } = this;
    const start = stretch.start.slice();
    stretch.start.set(start.map((value, axis) => value + shift[axis]));
    advance.earliest = this.touch.fraction;
    const touches = this.touches(triangleA, triangleB);
    advance.earliest = 0;
    stretch.start.set(start);
    return touches;
  }
}

import { RESTING_TOUCH } from '../../geometry/advance.js';
import { dot3 } from '../../geometry/vectors.js';
import type { Body } from '../../scene/body.js';
import type { SceneView } from '../../scene/scene.js';
import type { Encounter } from '../blocking/encounter.js';
import type { FootholdGroup } from '../blocking/foothold-group.js';
import { topInPose, type Foothold } from '../blocking/foothold.js';
import { Leeway } from '../blocking/leeway.js';
import { MOST_PASSES, Passage } from '../blocking/passage.js';
import { CastContact } from './cast-contact.js';
import { MOVING, SEGMENT, type CastTest } from './cast-test.js';
import { Footing } from './footing.js';
import type { CastBatch } from './read.js';

/** A blocking segment passes over what is within this share of a body's size from its start. */
const AT_START = 2 ** -20;

/** Which of a cast's touches are hits, by its `side` and `blocking`. */
export class CastRules implements Encounter {
  readonly contact: CastContact;
  readonly leeways = [new Leeway()];
  readonly separation;
  readonly travel;
  radius = 0.5;
  time = 0.5;
  tie = 0.5;
  slack = 0.5;
  /** After a hit: the normal that it is to have, if that isn't the touch's own. */
  cover: Float64Array | undefined;
  private readonly passage = new Passage();
  private readonly footing: Footing;

  /** `at` has what the solver has at hand. */
  constructor(
    private readonly test: CastTest,
    private readonly at: { readonly batch: CastBatch; readonly scene: SceneView; readonly body: Body },
  ) {
    this.contact = new CastContact(test);
    this.separation = this.contact.separation;
    this.travel = this.contact.travel;
    this.footing = new Footing(test.cast);
  }

  get isSteady(): boolean {
    return this.test.kind !== MOVING || this.at.body.motion.isStraight;
  }

  begin(): void {
    this.footing.forget();
  }

  /** For the touch that the test has just found. It may put a later one in its place. */
  admits(triangle: number): boolean {
    const { test, contact } = this;
    const { batch, body } = this.at;
    const isLine = test.cast.boundAt(body) === 0;
    this.cover = undefined;
    if (batch.blocking && !(isLine ? this.blocksLine(triangle) : this.blocksShape(triangle))) return false;
    if (batch.side === 'both') return true;
    if (test.kind === SEGMENT) contact.describeCrossing(body, triangle, test.touch.fraction);
    else {
      contact.place(body, triangle, test.touch.fraction, test.inWindow.fraction);
      if (this.cover) contact.takeNormal(this.cover);
      else contact.findNormal(body, true);
    }
    return contact.isBack === (batch.side === 'back');
  }

  thicknessAlong(direction: Float64Array): number {
    const { core } = this.test.cast;
    core.project(direction, 0);
    return core.high - core.low + 2 * this.radius;
  }

  sideOfWhole(): number {
    return 0;
  }

  footholds(): FootholdGroup {
    return this.footing.holdsFor(this.at.scene, this.at.body);
  }

  turned(up: Float64Array): Float64Array {
    return this.test.kind === MOVING ? this.at.body.motion.turned(up, this.time) : up;
  }

  levelOf(hold: Foothold, up: Float64Array): number {
    return topInPose(hold, up, this.at.body.mesh, this.contact.pose);
  }

  private blocksLine(triangle: number): boolean {
    const { test, contact, travel } = this;
    const { batch, body } = this.at;
    const { ends } = test.cast;
    const { window } = test;
    const { face, nearest } = contact.separation;
    if (test.kind === SEGMENT) window.open(test.cast, body);
    contact.place(body, triangle, 0, -window.from);
    const rounding = batch.startRounding * Math.sqrt(dot3(ends, ends));
    if (Math.sqrt(nearest.squaredDistance) <= 2 * AT_START * body.sphere[3] + rounding + body.slack) return false;
    if (test.kind === MOVING) contact.place(body, triangle, test.touch.fraction, test.inWindow.fraction);
    const tilt = this.leeways[0].load(body.mesh, triangle, contact.pose).riseError(face, travel);
    return Math.abs(dot3(face, travel)) > tilt + RESTING_TOUCH * Math.sqrt(dot3(travel, travel));
  }

  private blocksShape(triangle: number): boolean {
    const { test, contact, passage } = this;
    const { body } = this.at;
    this.radius = test.cast.radiusAt(body);
    this.slack = body.slack;
    for (let passes = 0; passes < MOST_PASSES; passes++) {
      contact.place(body, triangle, (this.time = test.touch.fraction), test.inWindow.fraction);
      this.tie = Math.max(contact.tie, test.reach - this.radius);
      this.leeways[0].load(body.mesh, triangle, contact.pose);
      if (!passage.passes(this, passes > 0)) break;
      if (this.isSteady || !test.touchesAgain(body, triangle, passage.shift)) return false;
    }
    this.cover = passage.cover;
    return true;
  }
}

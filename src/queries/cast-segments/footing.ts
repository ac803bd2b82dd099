import { RESTING_TOUCH, SLIDING_TOUCH } from '../../geometry/advance.js';
import { CENTRE } from '../../geometry/convex/core.js';
import { Separation } from '../../geometry/convex/separation.js';
import { POSE_SIZE, STRETCH, TRANSLATION } from '../../geometry/pose.js';
import { Body } from '../../scene/body.js';
import type { SceneView } from '../../scene/scene.js';
import { BodySearch } from '../../search/body-search.js';
import { TriangleSearch } from '../../search/triangle-search.js';
import { HALF, ORIGIN } from '../../tree/sweep-probe.js';
import { DONE } from '../../tree/walk.js';
import { FootholdGroup, NO_HOLDS } from '../blocking/foothold-group.js';
import { cornersOf, DEEPEST, leverOf, unburied, type Foothold } from '../blocking/foothold.js';
import { Leeway, roundedSize } from '../blocking/leeway.js';
import { placeTriangle } from '../shapes/place-triangle.js';
import type { Cast } from './cast.js';

/** As a share of a mesh's rounded size: more than the leeway of any of its triangles. */
const ROUNDED = 2 ** -21;
/** Stands for all the bodies that a cast takes to be at rest. A floor may be made of many. */
const RESTING = -1;

/** What a cast's shape starts out on. It is asked for in the middle of a search, so its own searches are nested ones. */
export class Footing {
  /** By their owner: a moving body's index, or RESTING. */
  private holds: Map<number, FootholdGroup> | undefined;
  private readonly body = new Body();
  private readonly startPose = new Float64Array(POSE_SIZE);
  private readonly nearBodies = new BodySearch({ isNested: true });
  private readonly triangles = new TriangleSearch({ isNested: true });
  private readonly separation: Separation;

  constructor(private readonly cast: Cast) {
    this.separation = new Separation(cast.core);
  }

  forget(): void {
    this.holds = undefined;
  }

  /** Those that speak for a triangle of this body. */
  holdsFor(scene: SceneView, body: Body): FootholdGroup {
    return (this.holds ??= this.gather(scene)).get(this.cast.seesMove(body) ? body.index : RESTING) ?? NO_HOLDS;
  }

  private gather(scene: SceneView): Map<number, FootholdGroup> {
    const { cast, nearBodies } = this;
    const holds = new Map<number, Foothold[]>();
    nearBodies.shape.set(cast.ends.subarray(0, 3), ORIGIN);
    nearBodies.shape.fill(cast.bound, HALF, HALF + 3);
    // Enough to find a floor that rounding has put just out of reach.
    nearBodies.limit = cast.bound + ROUNDED * Math.hypot(...cast.ends.subarray(0, 3));
    nearBodies.startResting(scene, cast.mask);
    for (let index = nearBodies.next(scene); index !== DONE; index = nearBodies.next(scene))
      if (cast.mayHit(this.body.load(scene.bodies, index))) this.gatherOn(scene, this.body, holds);
    this.body.clear();
    return new Map([...holds].map(([owner, own]) => [owner, new FootholdGroup(unburied(own))]));
  }

  private gatherOn({ bodies }: SceneView, body: Body, holds: Map<number, Foothold[]>): void {
    const { cast, triangles, separation } = this;
    const { mesh } = body;
    const moves = cast.seesMove(body);
    if (moves) bodies.writeStart(body.index, this.startPose);
    const pose = moves ? this.startPose : body.pose;
    const owner = moves ? body.index : RESTING;
    const own = holds.get(owner) ?? [];
    holds.set(owner, own);
    const radius = cast.radiusAt(body);
    const tie = 4 * ((moves ? SLIDING_TOUCH : RESTING_TOUCH) * (body.sphere[3] + cast.boundAt(body)) + body.slack);
    for (let i = 0; i < 3; i++) separation.p[CENTRE + i] = cast.ends[i] - pose[TRANSLATION + i];
    triangles.reach = radius + tie + ROUNDED * roundedSize(mesh) * pose[STRETCH];
    triangles.startAround(mesh, pose, cast.core, cast.ends);
    for (let triangle = triangles.next(mesh); triangle !== DONE; triangle = triangles.next(mesh)) {
      placeTriangle(separation, mesh, triangle, pose);
      if (separation.width > triangles.reach) continue;
      const leeway = new Leeway().load(mesh, triangle, pose);
      const { width } = separation;
      const tolerance = tie + 2 * leeway.heightError(separation.direction);
      if (width > radius + tolerance) continue;
      const contact = separation.direction.slice();
      separation.restart();
      separation.tryAxis(separation.face);
      // A tip that pokes through a seam has a shorter way out sideways.
      const isShallow = width < -tie && -separation.width < DEEPEST * (cast.core.high - cast.core.low);
      const isFace = isShallow || separation.width >= width - tolerance;
      const [up, sink] = isFace ? [separation.direction.slice(), radius - separation.width] : [contact, radius - width];
      // A rod in a seam would have one on either side, and glide down between them.
      cast.core.project(up, 0);
      if ((isFace ? 2 : 4) * (sink + tolerance) >= cast.core.high - cast.core.low + 2 * radius) continue;
      own.push({
        triangle,
        up,
        sink,
        isFace,
        leeway,
        tolerance,
        corners: cornersOf(separation),
        lever: leverOf(separation, up),
      });
    }
  }
}

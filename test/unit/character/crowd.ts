import { capsuleShape, type Vec3, type World } from 'octohit';
import type { Character } from 'octohit/character';
import { Random } from '../../support/random.js';
import { pointsOf, type Shape } from '../../support/shapes.js';
import { characterAt, HEIGHT, RADIUS, SKIN } from './scenes.js';

const STEP = 1 / 60;
const GRAVITY = 20;
/** Steps between changes of course. */
const SPELL = 50;
const NEARLY_WHOLE = capsuleShape(0.99 * RADIUS, HEIGHT - 0.02 * RADIUS);
const WITH_HALF_SKIN = capsuleShape(RADIUS + SKIN / 2, HEIGHT + SKIN);

interface Walker {
  character: Character;
  velocity: Vec3;
  /** Where the spell began. */
  mark: Vec3;
}

const centreOf = ([x, y, z]: Vec3): Vec3 => [x, y + HEIGHT / 2, z];
const distance = (a: Vec3, b: Vec3) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** Characters that run and jump about a level, watched by plain casts. One that falls out of it starts again. */
export class Crowd {
  readonly faults: string[] = [];
  groundedMoves = 0;
  distance = 0;
  private readonly random = new Random(1);
  private readonly walkers: Walker[];
  private readonly min: number[];
  private readonly max: number[];

  constructor(
    private readonly world: World,
    level: Shape,
    count: number,
    private readonly spawn = (position: Vec3) => characterAt(world, position),
  ) {
    const corners = pointsOf(level.positions);
    this.min = [0, 1, 2].map((axis) => corners.reduce((least, corner) => Math.min(least, corner[axis]), Infinity));
    this.max = [0, 1, 2].map((axis) => corners.reduce((most, corner) => Math.max(most, corner[axis]), -Infinity));
    this.walkers = Array.from({ length: count }, () => this.newWalker());
  }

  run(steps: number): void {
    const { walkers, world } = this;
    const [start, end] = [0, 1].map(() => new Float64Array(3 * walkers.length));
    for (let step = 0; step < steps; step++) {
      walkers.forEach((walker, i) => {
        if (walker.character.position[1] < this.min[1] - HEIGHT) walker = walkers[i] = this.newWalker();
        if ((step + i) % SPELL === 0) this.changeCourse(walker, step);
        start.set(centreOf(walker.character.position), 3 * i);
        this.move(walker);
        end.set(centreOf(walker.character.position), 3 * i);
      });
      const crossed = world.immediate.castSegments({ start, end, mode: 'any' });
      const sunk = world.immediate.castSegments({ start: end, end, shape: NEARLY_WHOLE, mode: 'any' });
      for (const i of crossed.query) this.report('passed through', walkers[i]);
      for (const i of sunk.query) this.report('sank', walkers[i]);
    }
  }

  private move({ character, velocity }: Walker): void {
    velocity[1] -= GRAVITY * STEP;
    const { travel } = character.move([velocity[0] * STEP, velocity[1] * STEP, velocity[2] * STEP]);
    this.distance += Math.hypot(travel[0], travel[2]);
    if (!character.ground) return;
    velocity[1] = 0;
    this.groundedMoves++;
  }

  private changeCourse(walker: Walker, step: number): void {
    const { character, velocity } = walker;
    if (step >= SPELL && distance(walker.mark, character.position) < SKIN) this.checkFree(walker);
    const [bearing, speed] = [this.random.between(0, 2 * Math.PI), this.random.between(0.5, 8)];
    const jumps = character.ground && this.random.next() < 0.15;
    walker.velocity = [speed * Math.cos(bearing), jumps ? 7 : velocity[1], speed * Math.sin(bearing)];
    walker.mark = character.position;
  }

  /** One that has stood still must not have been falling all the while, and must be able to go wherever there is room. */
  private checkFree(walker: Walker): void {
    const { character, velocity } = walker;
    if (velocity[1] < (-GRAVITY * SPELL * STEP) / 2) this.report('hangs in the air', walker);
    for (let eighth = 0; eighth < 8; eighth++) {
      const way: Vec3 = [0.2 * Math.cos((eighth * Math.PI) / 4), 0, 0.2 * Math.sin((eighth * Math.PI) / 4)];
      const [x, y, z] = centreOf(character.position);
      if (this.world.castSegment([x, y, z], [x + way[0], y, z + way[2]], { shape: WITH_HALF_SKIN })) continue;
      if (Math.hypot(...character.move(way).travel) < 0.1) this.report(`sticks going ${way}`, walker);
      return;
    }
  }

  private report(fault: string, { character, velocity }: Walker): void {
    this.faults.push(`${fault} at ${character.position}, with velocity ${velocity}`);
  }

  /** In the clear, a little above a floor. */
  private newWalker(): Walker {
    for (;;) {
      const [x, y, z] = this.random.pointInBox(this.min, this.max);
      const floor = this.world.castSegment([x, y, z], [x, this.min[1] - 1, z]);
      if (!floor || floor.faceNormal[1] < 0.8) continue;
      const position: Vec3 = [x, floor.point[1] + 0.2, z];
      if (this.world.immediate.findOverlaps({ points: centreOf(position), shape: WITH_HALF_SKIN }).count > 0) continue;
      return { character: this.spawn(position), velocity: [0, 0, 0], mark: [Infinity, 0, 0] };
    }
  }
}

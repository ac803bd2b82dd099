// Any number of bodies that stand apart, so that what a cast hits is known without a reference.
import { expect } from 'chai';
import { buildMesh, type World } from 'octohit';
import { expectClose } from './scenes.js';
import { box } from './shapes.js';

const SPACING = 4;
/** A prime. Stepping through the cells by it puts bodies with neighbouring ids far apart, as in a real world. */
const STRIDE = 7919;

/** Bodies of a shape within the cube from -1 to 1, at coordinates from 0 up. They are known by their numbers. */
export class Lattice {
  readonly ids: Uint32Array;
  private readonly lifts: Float32Array;
  private readonly side: number;

  constructor(
    private readonly world: World,
    count: number,
    shape = box(),
  ) {
    this.side = Math.ceil(Math.cbrt(count));
    this.lifts = new Float32Array(count);
    const mesh = buildMesh(shape);
    this.ids = new Uint32Array(count).map((_, body) => world.addBody(mesh, { transform: this.poseOf(body, 0) }));
  }

  cellOf(body: number): number[] {
    const { side } = this;
    const cell = (body * STRIDE) % this.lifts.length;
    return [cell % side, Math.floor(cell / side) % side, Math.floor(cell / side ** 2)].map((step) => SPACING * step);
  }

  /** The numbers of one in `step` bodies. */
  every(step: number): number[] {
    return Array.from({ length: Math.ceil(this.ids.length / step) }, (_, i) => i * step);
  }

  /** Returns a call that turns these bodies and lifts them by under half a unit, and allocates nothing of its own. */
  mover(bodies: number[], lift: number): () => void {
    const ids = Uint32Array.from(bodies, (body) => this.ids[body]);
    const transforms = new Float32Array(16 * bodies.length);
    bodies.forEach((body, i) => transforms.set(this.poseOf(body, lift), 16 * i));
    return () => {
      this.world.setTransforms(ids, transforms);
      for (let i = 0; i < bodies.length; i++) this.lifts[bodies[i]] = lift;
    };
  }

  /** Casts down on each of these boxes, and expects it where it is at the call. */
  async expectInPlace(bodies: number[]): Promise<void> {
    const above = (height: number) =>
      Float32Array.from(bodies.map((body) => this.cellOf(body)).flatMap(([x, y, z]) => [x + 0.3, y + 0.1, z + height]));
    const fractions = bodies.map((body) => 0.5 - this.lifts[body]);
    const hits = await this.world.castSegments({ start: above(1.5), end: above(0.5) });
    expect([...hits.body], 'bodies hit').to.eql(bodies.map((body) => this.ids[body]));
    expectClose(hits.fraction, fractions, 1e-4, 'fractions');
  }

  /** Turned about z, which leaves a box's top level. */
  private poseOf(body: number, lift: number): number[] {
    const [x, y, z] = this.cellOf(body);
    const [cos, sin] = [Math.cos(body + lift), Math.sin(body + lift)];
    return [cos, sin, 0, 0, -sin, cos, 0, 0, 0, 0, 1, 0, x, y, z + lift, 1];
  }
}

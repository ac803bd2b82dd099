import type { BodyId, Mesh, World } from 'octohit';
import { MISS, type Poses } from '../types.js';

/** A world for a scene, which starts empty. It knows each body's place in the scene, and times the main thread. */
export class Stage {
  /** By place in the scene. */
  readonly ids: Uint32Array;
  /** Milliseconds that `time` and `query` have added since it was last set. */
  mainThreadTime = 0;

  constructor(
    readonly world: World,
    private readonly meshes: Mesh[],
    private readonly poses: Poses,
  ) {
    this.ids = new Uint32Array(meshes.length);
  }

  /** Adds the scene's first `count` bodies. */
  fill(count = this.ids.length): void {
    for (let place = 0; place < count; place++) this.add(place);
  }

  add(place: number): void {
    const transform = this.poses.subarray(16 * place, 16 * place + 16);
    this.ids[place] = this.world.addBody(this.meshes[place], { transform });
  }

  /** Made when answers are read, so that adding a body is timed without it. */
  placeFinder(): (id: BodyId) => number {
    const places = new Map(Array.from(this.ids, (id, place) => [id, place]));
    return (id) => places.get(id) ?? MISS;
  }

  /** For work that the world's own statistics leave out: changes, and reading results. */
  time<Result>(work: () => Result): Result {
    const began = performance.now();
    const result = work();
    this.mainThreadTime += performance.now() - began;
    return result;
  }

  async query<Result>(ask: (world: World) => Promise<Result>): Promise<Result> {
    const before = this.world.stats.mainThreadTime;
    const result = await ask(this.world);
    this.mainThreadTime += this.world.stats.mainThreadTime - before;
    return result;
  }
}

import { checkArray, checkCoordinates, checkObject, readAmount } from '../../base/checks.js';
import type { World } from '../../index.js';
import { Flights } from './flights.js';
import { readLaunch } from './read-launch.js';
import { FLIGHT } from './slots.js';
import { Stepper, type StepHits } from './stepper.js';
import type { Launch, Swarm, SwarmHits, SwarmOptions } from './types.js';
import { checkProjectileId, FlightsView } from './view.js';

/** Makes an empty swarm, which runs wherever its world does. */
export function createSwarm(world: World, options: SwarmOptions = {}): Swarm {
  checkObject('options', options);
  const { acceleration = [0, 0, 0] } = options;
  checkArray('acceleration', acceleration, 3);
  checkCoordinates('acceleration', acceleration, 0, 3);
  const flights = new Flights(Float64Array.from(acceleration));
  return new FreeSwarm({ flights, stepper: new Stepper(world, flights) });
}

interface Parts {
  readonly flights: Flights;
  readonly stepper: Stepper;
}

/** A swarm whose projectiles end at their first hit. */
class FreeSwarm extends FlightsView implements Swarm {
  #living: Parts | undefined;

  constructor(parts: Parts) {
    super(() => this.#parts);
    this.#living = parts;
  }

  launch(shots: Launch): number {
    return this.#parts.flights.launch(readLaunch(shots));
  }

  remove(ids: ArrayLike<number>): void {
    const { flights } = this.#parts;
    checkArray('ids', ids);
    for (let i = 0; i < ids.length; i++) if (!Number.isSafeInteger(ids[i])) checkProjectileId(`ids[${i}]`, ids[i]);
    for (let i = 0; i < ids.length; i++) flights.remove(ids[i]);
  }

  async step(dt: number): Promise<SwarmHits> {
    const { flights, stepper } = this.#parts;
    return stepper.run(readAmount('dt', dt), (found) => spendAll(flights, found)).result;
  }

  destroy(): void {
    this.#living?.stepper.close();
    this.#living = undefined;
  }

  get #parts(): Parts {
    if (!this.#living) throw new Error('the swarm has been destroyed');
    return this.#living;
  }
}

function spendAll(flights: Flights, { hits, slots }: StepHits): SwarmHits {
  const { count, body, triangle, fraction, rechecked } = hits;
  const [projectile, tag] = [new Float64Array(count), new Uint32Array(count)];
  for (let i = 0; i < count; i++) {
    projectile[i] = flights.slots.read(slots[i], FLIGHT.id);
    tag[i] = flights.slots.read(slots[i], FLIGHT.tag);
    flights.spend(slots[i]);
  }
  // Own properties, so that postMessage and spreading see them.
  return {
    count,
    projectile,
    tag,
    body,
    triangle,
    fraction,
    rechecked,
    get point() {
      return hits.point;
    },
    get localPoint() {
      return hits.localPoint;
    },
    get normal() {
      return hits.normal;
    },
    get backFace() {
      return hits.backFace;
    },
    get faceNormal() {
      return hits.faceNormal;
    },
    get barycentric() {
      return hits.barycentric;
    },
  };
}

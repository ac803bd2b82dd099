import { checkInteger, checkThat } from '../../base/checks.js';
import { vec3At } from '../../geometry/vectors.js';
import type { Vec3 } from '../../index.js';
import type { Flights } from './flights.js';
import { NO_SLOT } from './id-index.js';
import { CLOCK, CLOCK_WORDS, PROJECTILE } from './records.js';
import { FLIGHT, OPEN, rowOf } from './slots.js';
import type { Stepper } from './stepper.js';
import type { SwarmBuffers, SwarmList, SwarmView } from './types.js';

export function checkProjectileId(name: string, id: number): void {
  checkThat(Number.isSafeInteger(id), name, id, "a projectile's id");
}

/** Reading a swarm. */
export class FlightsView implements SwarmView {
  readonly #open: () => { flights: Flights; stepper: Stepper };

  /** `open` may throw, or first launch what has been held back. */
  constructor(open: () => { flights: Flights; stepper: Stepper }) {
    this.#open = open;
  }

  get time(): number {
    return this.#open().flights.time;
  }

  get count(): number {
    return this.#open().flights.inFlight;
  }

  positionOf(id: number): Vec3 | undefined {
    const { flights } = this.#open();
    checkProjectileId('id', id);
    const slot = flights.find(id);
    if (slot === NO_SLOT) return undefined;
    const position = new Float64Array(3);
    flights.writePosition(slot, flights.time, position, 0);
    return vec3At(position, 0);
  }

  list(most = Infinity): SwarmList {
    const { flights } = this.#open();
    if (most !== Infinity) checkInteger('most', most, 0);
    const { slots, time, acceleration } = flights;
    const count = Math.min(most, flights.inFlight);
    const [id, position, velocity, lifetime, radius] = [1, 3, 3, 1, 1].map((size) => new Float64Array(size * count));
    const [mask, ignore, marginMask, tag] = [0, 0, 0, 0].map(() => new Uint32Array(count));
    for (let slot = 0, i = 0; i < count; slot++) {
      const rows = slots.pageOf(slot);
      const row = rowOf(slot);
      if (rows[row + FLIGHT.lastStep] !== OPEN) continue;
      flights.writePosition(slot, time, position, 3 * i);
      for (let axis = 0; axis < 3; axis++) {
        velocity[3 * i + axis] =
          rows[row + FLIGHT.velocity + axis] + acceleration[axis] * (time - rows[row + FLIGHT.time]);
      }
      id[i] = rows[row + FLIGHT.id];
      lifetime[i] = Math.max(rows[row + FLIGHT.end] - time, Number.MIN_VALUE);
      radius[i] = rows[row + FLIGHT.radius];
      mask[i] = rows[row + FLIGHT.mask];
      ignore[i] = rows[row + FLIGHT.ignore];
      marginMask[i] = rows[row + FLIGHT.marginMask];
      tag[i++] = rows[row + FLIGHT.tag];
    }
    return { count, id, position, velocity, lifetime, radius, mask, ignore, marginMask, tag };
  }

  buffers(): SwarmBuffers | undefined {
    const { flights, stepper } = this.#open();
    const parts = stepper.engine.backend.share(flights);
    if (!parts) return undefined;
    const clock = new Float32Array(CLOCK_WORDS);
    clock.set(flights.acceleration, CLOCK.acceleration);
    clock[CLOCK.timeHigh] = flights.time;
    clock[CLOCK.timeLow] = flights.time - Math.fround(flights.time);
    return { clock, parts: parts.map(({ buffer, size }) => ({ buffer, count: size / (4 * PROJECTILE.size) })) };
  }

  async prepare(): Promise<void> {
    await this.#open().stepper.prepare();
  }
}

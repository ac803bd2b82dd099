import { fitted } from '../../base/arrays.js';
import { defineRecord } from '../../base/record.js';
import { BODY } from '../../scene/bodies.js';
import { countRoundings } from './body-records.js';

/** All that the traits of an even body at rest follow from. */
const SEEN = defineRecord({ edition: 1, roundings: 1, stretch: 1, radius: 1 });
const NO_EDITION = 0;
/** Well within the leeway that `reviseTraits` leaves unused. */
const NOISE = 2 ** -16;

/** Tells a move that leaves a body's traits true, as most do, for less than it costs to revise them. */
export class RigidMoves {
  private seen = new Float64Array(0);

  fit(count: number): void {
    this.seen = fitted(this.seen, SEEN.size * count);
  }

  /** Whether the body has only turned and shifted since it was last noted. */
  keepsTraits(index: number, rows: Float64Array, row: number): boolean {
    const { seen } = this;
    const at = SEEN.size * index;
    return (
      seen[at + SEEN.edition] === rows[row + BODY.edition] &&
      isEvenAtRest(rows, row) &&
      seen[at + SEEN.roundings] === countRoundings(rows, row + BODY.map) &&
      isClose(seen[at + SEEN.stretch], rows[row + BODY.stretch]) &&
      isClose(seen[at + SEEN.radius], rows[row + BODY.sphere + 3])
    );
  }

  /** For each body whose traits are revised. */
  note(index: number, rows: Float64Array, row: number): void {
    const { seen } = this;
    const at = SEEN.size * index;
    seen[at + SEEN.edition] = isEvenAtRest(rows, row) ? rows[row + BODY.edition] : NO_EDITION;
    seen[at + SEEN.roundings] = countRoundings(rows, row + BODY.map);
    seen[at + SEEN.stretch] = rows[row + BODY.stretch];
    seen[at + SEEN.radius] = rows[row + BODY.sphere + 3];
  }
}

function isEvenAtRest(rows: Float64Array, row: number): boolean {
  return rows[row + BODY.isEven] !== 0 && rows[row + BODY.moves] === 0;
}

function isClose(old: number, value: number): boolean {
  return Math.abs(value - old) <= NOISE * old;
}

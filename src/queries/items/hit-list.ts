import { MAX_RESULTS, tooManyResults } from '../../base/limits.js';
import type { Bodies } from '../../scene/bodies.js';

/** Of one pass's gap in `sortTail`, what the next keeps. */
const GAP_SHARE = 5 / 11;

/** Results as the engine names them: a body's index, a triangle's place, and a fraction or a distance. */
export class HitList {
  count = 0;
  query: Uint32Array;
  body: Uint32Array;
  triangle: Uint32Array;
  value: Float64Array;
  /** For blocking casts: the entries whose normals are those of the faces that cover them. */
  declare covers?: Map<number, Float64Array> | undefined;

  constructor(capacity = 64) {
    this.query = new Uint32Array(capacity);
    this.body = new Uint32Array(capacity);
    this.triangle = new Uint32Array(capacity);
    this.value = new Float64Array(capacity);
  }

  /** Returns the new entry's position, at which the caller sets `value`. */
  add(query: number, body: number, triangle: number): number {
    if (this.count === this.query.length) this.reserve(64);
    this.query[this.count] = query;
    this.body[this.count] = body;
    this.triangle[this.count] = triangle;
    return this.count++;
  }

  reserve(more: number): void {
    if (this.count + more <= this.query.length) return;
    if (this.count >= MAX_RESULTS) throw tooManyResults();
    const grown = new HitList(Math.min(MAX_RESULTS, this.count + Math.max(more, this.count)));
    for (const field of ['query', 'body', 'triangle', 'value'] as const) grown[field].set(this[field]);
    Object.assign(this, grown, { count: this.count });
  }

  /** Orders the entries from `from` on by value, then body id, then triangle number, and drops repeats. */
  sortTail(from: number, bodies: Bodies): void {
    const { count, body, triangle, value } = this;
    if (count - from < 2) return;
    // Shell's sort, since it needs no object for an entry.
    for (let gap = count - from; gap > 1;) {
      gap = Math.max(1, Math.floor(gap * GAP_SHARE) - 1);
      for (let next = from + gap; next < count; next++) {
        for (let at = next - gap; at >= from && this.isAfter(at, at + gap, bodies); at -= gap) this.swap(at, at + gap);
      }
    }
    let last = from;
    for (let i = from + 1; i < count; i++) {
      if (body[i] === body[last] && triangle[i] === triangle[last]) continue;
      body[++last] = body[i];
      triangle[last] = triangle[i];
      value[last] = value[i];
    }
    this.count = last + 1;
  }

  /** The columns that every result has, as the caller names things. They are copies, which the caller may change. */
  publish(bodies: Bodies): { count: number; query: Uint32Array; body: Uint32Array; triangle: Uint32Array } {
    const { count } = this;
    const body = new Uint32Array(count);
    const triangle = new Uint32Array(count);
    const { body: indices, triangle: places } = this;
    for (let i = 0; i < count;) {
      const index = indices[i];
      const id = bodies.idOf(index) | 0;
      const mesh = bodies.meshOf(index);
      // Asking a deformed mesh for all its numbers would have it skinned.
      if (bodies.count === 1 && !mesh.deformable) {
        body.fill(id);
        lookUp(mesh.numbers, places, triangle);
        break;
      }
      for (; i < count && indices[i] === index; i++) {
        body[i] = id;
        triangle[i] = mesh.numberOf(places[i]);
      }
    }
    return { count, query: this.query.slice(0, count), body, triangle };
  }

  private isAfter(a: number, b: number, bodies: Bodies): boolean {
    const { body, triangle, value } = this;
    if (value[a] !== value[b]) return value[a] > value[b];
    if (body[a] !== body[b]) return bodies.idOf(body[a]) > bodies.idOf(body[b]);
    if (triangle[a] === triangle[b]) return false;
    const { numbers } = bodies.meshOf(body[a]);
    return numbers[triangle[a]] > numbers[triangle[b]];
  }

  /** For entries of one query. */
  private swap(a: number, b: number): void {
    const { body, triangle, value } = this;
    const index = body[a],
      place = triangle[a],
      key = value[a];
    body[a] = body[b];
    triangle[a] = triangle[b];
    value[a] = value[b];
    body[b] = index;
    triangle[b] = place;
    value[b] = key;
  }
}

/** A loop of its own is short enough for the processor to wait for many of its reads at once. */
function lookUp(table: Uint32Array, indices: Uint32Array, out: Uint32Array): void {
  for (let i = 0, { length } = out; i < length; i++) out[i] = table[indices[i]];
}

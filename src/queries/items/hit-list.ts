import { MAX_RESULTS, tooManyResults } from '../../base/limits.js';
import type { Bodies } from '../../scene/bodies.js';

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
    if (this.count - from < 2) return;
    const tail = Array.from({ length: this.count - from }, (_, i) => {
      const index = this.body[from + i];
      const [id, mesh] = [bodies.idOf(index), bodies.meshOf(index)];
      const triangle = this.triangle[from + i];
      return { id, index, triangle, number: mesh.numbers[triangle], value: this.value[from + i] };
    });
    tail.sort((a, b) => a.value - b.value || a.id - b.id || a.number - b.number);
    const query = this.query[from];
    this.count = from;
    tail.forEach(({ index, triangle, value }, i) => {
      if (i === 0 || index !== tail[i - 1].index || triangle !== tail[i - 1].triangle)
        this.value[this.add(query, index, triangle)] = value;
    });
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
      const { numbers } = bodies.meshOf(index);
      for (; i < count && indices[i] === index; i++) {
        body[i] = id;
        triangle[i] = numbers[places[i]];
      }
    }
    return { count, query: this.query.slice(0, count), body, triangle };
  }
}

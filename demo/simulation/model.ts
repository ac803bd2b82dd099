import type { Mesh } from 'octohit';

/** One set of triangles, for both the engine and the renderer. */
export interface Model {
  mesh: Mesh;
  /** Nine numbers a triangle. */
  positions: Float32Array;
  /** For each vertex: its brightness, how much of the fleet's colour it takes, and how much it glows. */
  paint: Float32Array;
}

export function plainPaint(positions: Float32Array, brightness: number): Float32Array {
  const paint = new Float32Array(positions.length);
  for (let i = 0; i < paint.length; i += 3) paint[i] = brightness;
  return paint;
}

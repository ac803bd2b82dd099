/**
 * The rays that count a point's winding number, on every backend. They lie along no axis or diagonal, so that they
 * meet few edges, and point to the corners of a rough tetrahedron, so that no one hole lets them all out.
 */
export const WINDING_RAYS: readonly (readonly number[])[] = [
  [0.9375, 0.328125, 0.19140625],
  [-0.53515625, 0.84375, 0.22265625],
  [-0.37109375, -0.65234375, 0.71875],
  [-0.14453125, -0.30078125, -0.97265625],
];

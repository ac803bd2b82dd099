/**
 * What a camera may see of a world, and an octree's boxes for drawing. All of it runs at once, on the CPU.
 *
 * @packageDocumentation
 */

export { findVisibleBodies, findVisibleTriangles } from './find-visible.js';
export { octreeBoxes, type OctreeBox } from './octree-boxes.js';
export type { VisibilityOptions, VisibleTriangles, VisibleTrianglesOptions } from './types.js';

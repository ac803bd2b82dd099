/**
 * Casts and closest points as three.js nodes, for compute and for materials.
 *
 * @packageDocumentation
 */

export { deviceOf } from './renderer.js';
export { createSceneNodes } from './scene-nodes.js';
export type { ClosestPointNodeOptions, HitNodes, NearestNodes, NodeFilter, SceneNodes } from './types.js';

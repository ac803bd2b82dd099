/**
 * Millions of projectiles in free flight, each of which is uploaded once.
 *
 * @module swarm
 * @packageDocumentation
 */
export { swarmWgsl } from './records.js';
export { createSwarm } from './swarm.js';
export type * from './types.js';

/**
 * A capsule that walks: it slides along walls, climbs steps, keeps to the ground and rides platforms.
 *
 * @module character
 * @packageDocumentation
 */
export { Character } from './character.js';
export type { CharacterMove, CharacterOptions, Ground } from './types.js';

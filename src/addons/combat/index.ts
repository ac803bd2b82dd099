/**
 * Everything between "it hit" and "the ship is damaged": projectiles, shields, systems and bounces.
 *
 * @module combat
 * @packageDocumentation
 */
export { bounce } from './bounce.js';
export { Combat } from './combat.js';
export { damageHull } from './ship.js';
export type { SwarmBuffers, SwarmList, SwarmView } from '../swarm/types.js';
export type {
  BounceOptions,
  Collision,
  CollisionOptions,
  CombatOptions,
  CombatWorld,
  Damage,
  Mover,
  ProjectileHit,
  Projectiles,
  Ship,
  ShipOptions,
  ShipSystem,
  Shot,
  Weapon,
} from './types.js';

import type { BodyId, CastHit, Vec3, Vec3Like, World } from '../../index.js';

/** The part of a `World` that combat uses. With the option `swarm` it needs the whole. */
export type CombatWorld = Pick<World, 'castSegments' | 'hasBody' | 'updateBody'>;

/** A type of projectile. Its numbers are read once. Add fields of your own: hits give the same object back. */
export interface Weapon {
  /** A shield stops this weapon while its energy exceeds this, and loses as much. */
  readonly shieldDamage: number;
  readonly hullDamage: number;
  /** In the unit of `step`'s `dt`. May be `Infinity`. */
  readonly lifetime: number;
  /** How far a bolt reaches ahead of its position. Default 0. */
  readonly length?: number | undefined;
  /** Default 0, which is the cheapest. */
  readonly radius?: number | undefined;
  /** The layers it hits. Default: all. */
  readonly mask?: number | undefined;
}

/** What a `Combat` is made with. */
export interface CombatOptions<W extends Weapon = Weapon> {
  /** Every weapon that will be fired. Each distinct `shieldDamage` takes a layer, from the highest down; 24 at most. */
  weapons: readonly W[];
  /** Of positions and velocities. 'float32' is cheaper to upload; 'float64' (default) is precise far from the origin. */
  precision?: 'float32' | 'float64' | undefined;
  /** Keeps the shots that aren't `steered` in a swarm, where one in flight costs the main thread nothing. Default false. */
  swarm?: boolean | undefined;
}

/** One projectile to fire. Nothing of it is kept, so one record can serve every shot. */
export interface Shot<W extends Weapon = Weapon> {
  weapon: W;
  position: Vec3Like;
  velocity: Vec3Like;
  /** The body that it never hits. */
  owner?: BodyId | undefined;
  /** Default: the weapon's. */
  lifetime?: number | undefined;
  /** With the option `swarm`, puts it in `projectiles` all the same. Default false. */
  steered?: boolean | undefined;
}

/**
 * The pool's own arrays, by slot, for drawing and steering. A slot below `slotCount` is in flight if its `life` is
 * positive. The arrays are replaced when the pool grows, so read them from here after firing.
 */
export interface Projectiles {
  /** How many are in flight. */
  readonly count: number;
  readonly slotCount: number;
  /** Three numbers a slot. */
  readonly position: Float32Array | Float64Array;
  /** Three numbers a slot. Write to it to steer. */
  readonly velocity: Float32Array | Float64Array;
  /** The time left. Write 0 to end a projectile early. */
  readonly life: Float64Array;
  /** Indices into `weapons`. */
  readonly weapon: Uint16Array;
  readonly owner: Uint32Array;
  /** What `fire` returned. */
  readonly id: Float64Array;
}

/** Something that bounces. */
export interface Mover {
  /** Its centre, in world space. */
  position: Vec3Like;
  /** Three numbers, changed in place by a bounce. */
  velocity: { [axis: number]: number; readonly length: number };
  /** `Infinity` for something that nothing deflects. */
  mass: number;
}

/** A part of a ship that can break. */
export interface ShipSystem {
  readonly name: string;
  /** In the space of the ship's mesh. */
  readonly position: Readonly<Vec3>;
  /** Broken at 0. */
  health: number;
}

/** What a ship starts with. */
export interface ShipOptions {
  /** May be `Infinity`. */
  hull: number;
  /** The shield's energy. Default 0. */
  shield?: number | undefined;
  /** How far outside the hull the shield stands, in world units. Default 0. */
  shieldMargin?: number | undefined;
  /** Each starts with a `health` of 100 unless it names one. */
  systems?: readonly { name: string; position: Vec3Like; health?: number | undefined }[] | undefined;
  /** The distance from a hit, in the mesh's units, at which a system takes half the damage. Default 1. */
  falloff?: number | undefined;
  /** Replaces the body's layers. Default 1. */
  layers?: number | undefined;
  /** Default 1. */
  mass?: number | undefined;
  /** Copied. Default: the origin, at rest. */
  position?: Vec3Like | undefined;
  velocity?: Vec3Like | undefined;
}

/** A body that takes damage. Change its fields freely, to repair or recharge: the next `step` sees them. */
export interface Ship extends Mover {
  readonly body: BodyId;
  /** Destroyed at 0. */
  hull: number;
  shield: number;
  shieldMargin: number;
  readonly systems: readonly ShipSystem[];
  falloff: number;
  layers: number;
  /** The game keeps these two current and sets the body's transform. Combat moves no ship. */
  position: Vec3;
  velocity: Vec3;
}

/** What one blow did to a ship. */
export interface Damage {
  /** The strength of the blow, which may be more than the ship had left. */
  amount: number;
  /** The systems that it broke. */
  broken: ShipSystem[];
  /** True for the one blow that brought the hull to 0. */
  destroyed: boolean;
}

/**
 * A projectile's end. The geometry is that of its `step`, and `fraction` is a share of that whole step. `point` is on
 * the hull even where a shield was hit.
 */
export interface ProjectileHit<W extends Weapon = Weapon> extends CastHit, Damage {
  /** 'scenery' is any body that isn't a ship: it takes no damage. */
  kind: 'shield' | 'hull' | 'scenery';
  ship: Ship | undefined;
  /** What `fire` returned. */
  projectile: number;
  weapon: W;
  owner: BodyId;
  /** The call to `step` that found it, counted from 1. */
  step: number;
}

/** How two things bounce. */
export interface BounceOptions {
  /** The way to push the second off the first, of any length. Default: along the line between the centres. */
  normal?: Vec3Like | undefined;
  /** From 0 (they stay together) to 1 (default: no energy is lost). */
  restitution?: number | undefined;
}

/** How two ships bounce, and how much it hurts. */
export interface CollisionOptions extends BounceOptions {
  /** The damage to each of two equal ships per unit of the difference of their velocities. Default 1. */
  damagePerSpeed?: number | undefined;
}

/** What a collision did to a contact's `bodyA` and `bodyB`. Scenery takes no damage. */
export interface Collision {
  /** The length of the difference of the velocities before the bounce. */
  speed: number;
  damageA: Damage | undefined;
  damageB: Damage | undefined;
}

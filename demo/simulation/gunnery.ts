import type { Vec3 } from 'octohit';
import type { Combat, Shot, Weapon } from 'octohit/combat';
import { Vector3 } from 'three';
import type { Dice } from './random.js';
import { layerOf } from './vessel.js';
import type { Team, Vessel } from './vessel.js';

export interface Gun extends Weapon {
  kind: 'laser' | 'torpedo';
  team: Team;
  speed: number;
  /** How far a shot may stray, as a share of its speed. */
  scatter: number;
}

/** A laser and a torpedo for each fleet. Neither hits its own side. */
export const GUNS: Gun[] = ([0, 1] as const).flatMap((team): Gun[] => {
  const side = { team, mask: ~layerOf(team) };
  return [
    { ...side, kind: 'laser', shieldDamage: 1, hullDamage: 1, lifetime: 2, length: 2, speed: 95, scatter: 0.05 },
    { ...side, kind: 'torpedo', shieldDamage: 6, hullDamage: 12, lifetime: 4, radius: 0.3, speed: 42, scatter: 0.04 },
  ];
});
const TORPEDO_SHARE = 0.015;

const [muzzle, aim, stray] = [new Vector3(), new Vector3(), new Vector3()];
const shot: Shot<Gun> & { position: Vec3; velocity: Vec3 } = {
  weapon: GUNS[0],
  position: [0, 0, 0],
  velocity: [0, 0, 0],
};

/**
 * Shares `count` shots among the ships that can fire, by strength.
 *
 * @param window - The shots are spread along their paths as if fired over this many seconds. A negative window puts
 * them behind the muzzle instead, so that no stretch of a path goes uncast.
 */
export function fireShots(combat: Combat<Gun>, vessels: Vessel[], count: number, window: number, dice: Dice): void {
  const armed = vessels.filter((vessel) => vessel.target && vessel.design.guns.length > 0);
  const rateOf = (vessel: Vessel): number => vessel.design.strength * (vessel.works('Guns') ? 1 : 0.1);
  const total = armed.reduce((sum, vessel) => sum + rateOf(vessel), 0);
  let due = dice.between(0.001, 0.999);
  for (const vessel of armed) {
    for (due += (count * rateOf(vessel)) / total; due >= 1; due--) fire(combat, vessel, window, dice);
  }
}

function fire(combat: Combat<Gun>, vessel: Vessel, window: number, dice: Dice): void {
  const gun = GUNS[2 * vessel.team + (dice.between(0, 1) < TORPEDO_SHARE ? 1 : 0)];
  const { position, ship } = vessel.target ?? vessel;
  muzzle.fromArray(dice.pick(vessel.design.guns)).applyMatrix4(vessel.pose);
  const flightTime = Math.min(gun.lifetime, muzzle.distanceTo(position) / gun.speed);
  aim.fromArray(ship.velocity).multiplyScalar(flightTime).add(position).sub(muzzle).normalize();
  aim.add(dice.inCube(gun.scatter * dice.between(0, 1), stray)).setLength(gun.speed);
  const age = dice.between(0, Math.min(window, gun.lifetime));
  muzzle.addScaledVector(aim, age).toArray(shot.position);
  aim.toArray(shot.velocity);
  shot.weapon = gun;
  shot.owner = vessel.ship.body;
  shot.lifetime = gun.lifetime - age;
  combat.fire(shot);
}

/** Ends projectiles until `count` are left, keeping the lowest slots. */
export function thinOut(combat: Combat<Gun>, count: number): void {
  const { life, slotCount } = combat.projectiles;
  for (let slot = 0, kept = 0; slot < slotCount; slot++) {
    if (life[slot] > 0 && ++kept > count) life[slot] = 0;
  }
}

/** `projectiles.count` learns of the ones that `thinOut` ended only in the next step. This knows at once. */
export function countInFlight({ projectiles: { life, slotCount } }: Combat<Gun>): number {
  let count = 0;
  for (let slot = 0; slot < slotCount; slot++) if (life[slot] > 0) count++;
  return count;
}

/** Fires every projectile of one combat again in another, where its owner has a new id. */
export function carryOver(from: Combat<Gun>, to: Combat<Gun>, owners: Map<number, number>): void {
  const { slotCount, life, position, velocity, weapon, owner } = from.projectiles;
  for (let slot = 0; slot < slotCount; slot++) {
    if (life[slot] <= 0) continue;
    muzzle.fromArray(position, 3 * slot).toArray(shot.position);
    aim.fromArray(velocity, 3 * slot).toArray(shot.velocity);
    shot.weapon = GUNS[weapon[slot]];
    shot.owner = owners.get(owner[slot]);
    shot.lifetime = life[slot];
    to.fire(shot);
  }
}

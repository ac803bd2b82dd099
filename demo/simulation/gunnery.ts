import type { Vec3 } from 'octohit';
import type { Combat, Shot, Weapon } from 'octohit/combat';
import type { SwarmList } from 'octohit/swarm';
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

/** What a fleet fires. None of it hits its own side. */
function arsenalOf(team: Team): Record<'laser' | 'laserUnderWay' | 'torpedo', Gun> {
  const side = { team, mask: ~layerOf(team) };
  const laser: Gun = { ...side, kind: 'laser', shieldDamage: 1, hullDamage: 1, lifetime: 2, speed: 95, scatter: 0.05 };
  const warhead = { shieldDamage: 6, hullDamage: 12, radius: 0.3 };
  return {
    laser: { ...laser, length: 2 },
    // A new bolt with a length costs a cast of its own, from the muzzle to its tip. One placed in mid-flight needs none.
    laserUnderWay: laser,
    torpedo: { ...side, ...warhead, kind: 'torpedo', lifetime: 4, speed: 42, scatter: 0.04 },
  };
}
const ARSENALS = [arsenalOf(0), arsenalOf(1)];

export const GUNS: Gun[] = ARSENALS.flatMap((arsenal) => Object.values(arsenal));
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
  const { laser, laserUnderWay, torpedo } = ARSENALS[vessel.team];
  const gun = dice.between(0, 1) < TORPEDO_SHARE ? torpedo : window > 0 ? laserUnderWay : laser;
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

/** Fires the projectiles of one combat again in another, where their owners have new ids. */
export function carryOver(from: SwarmList, to: Combat<Gun>, owners: Map<number, number>): void {
  const { count, position, velocity, lifetime, tag, ignore } = from;
  for (let i = 0; i < count; i++) {
    const gun = GUNS[tag[i]];
    muzzle.fromArray(position, 3 * i).toArray(shot.position);
    aim.fromArray(velocity, 3 * i).toArray(shot.velocity);
    shot.weapon = gun.kind === 'laser' ? ARSENALS[gun.team].laserUnderWay : gun;
    shot.owner = owners.get(ignore[i]);
    shot.lifetime = lifetime[i];
    to.fire(shot);
  }
}

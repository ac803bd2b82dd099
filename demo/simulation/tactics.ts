import { Vector3 } from 'three';
import type { Dice } from './random.js';
import { NEUTRAL } from './vessel.js';
import type { Vessel } from './vessel.js';

/** Half the length of the front, which runs along z with a fleet on either side. */
export const frontOf = (ships: number): number => Math.max(24, 13 * Math.sqrt(ships) - 14);

type Obstacle = Pick<Vessel, 'position' | 'radius'>;

const BREAK_OFF_TIME = 1.5;

const sideOf = (vessel: Vessel): number => (vessel.team === 0 ? -1 : 1);
const isSmall = (vessel: Vessel): boolean => vessel.design.agility > 0.3;

/** Finds a free place on the vessel's own side. In the opening, small ships are already in the thick of it. */
export function deploy(vessel: Vessel, others: Obstacle[], front: number, opening: boolean, dice: Dice): void {
  const place = new Vector3();
  const crowds = (other: Obstacle): boolean => other.position.distanceTo(place) < other.radius + vessel.radius;
  const nearest = opening && isSmall(vessel) ? 8 : 40;
  for (let attempt = 0; attempt < 20; attempt++) {
    const depth = dice.between(nearest, 36 + 0.3 * front);
    place.set(sideOf(vessel) * depth, dice.around(4 + 0.22 * front), dice.around(front));
    if (!others.some(crowds)) break;
  }
  vessel.place(place, new Vector3(-place.x, place.y, 0.8 * place.z + dice.around(30)));
}

/** Picks a near enemy now and then. Small ships fly at it and seldom pull up in time; large ones hold the line. */
export function giveOrders(
  vessel: Vessel,
  all: Vessel[],
  dropped: Vessel | undefined,
  front: number,
  dice: Dice,
): void {
  if (vessel.team === NEUTRAL) return;
  if (vessel.patience <= 0 || !vessel.target || vessel.target.gone) {
    vessel.patience = dice.between(3, 7);
    vessel.target = dropped && dice.between(0, 1) < 0.35 ? dropped : nearEnemy(vessel, all, dice);
    vessel.waypoint.set(
      sideOf(vessel) * dice.between(25, 40 + 0.2 * front),
      vessel.position.y,
      0.9 * vessel.position.z + dice.around(40),
    );
  }
  if (!vessel.target || !isSmall(vessel) || vessel.patience <= BREAK_OFF_TIME) return;
  const { position, radius } = vessel.target;
  vessel.waypoint.copy(position);
  if (vessel.position.distanceTo(position) < radius + 14) {
    vessel.waypoint.add(dice.inCube(80));
    vessel.patience = BREAK_OFF_TIME;
  }
}

function nearEnemy(vessel: Vessel, all: Vessel[], dice: Dice): Vessel | undefined {
  const enemies = all.filter((other) => other.team === 1 - vessel.team);
  if (enemies.length === 0) return undefined;
  const appeal = (enemy: Vessel): number => Math.sqrt(enemy.radius) / (enemy.position.distanceTo(vessel.position) + 30);
  const candidates = Array.from({ length: 3 + (enemies.length >> 5) }, () => dice.pick(enemies));
  return candidates.reduce((best, enemy) => (appeal(enemy) > appeal(best) ? enemy : best));
}

import { vec3n } from 'wgpu-matrix';
import { isLength, outOfRange, readAmount, readBits, readPositive, readVector } from '../../base/checks.js';
import { MAX_COORDINATE } from '../../base/limits.js';
import type { BodyId, Contact, Vec3Like } from '../../index.js';
import { bounce, shareOf } from './bounce.js';
import type { Collision, CollisionOptions, Damage, Mover, Ship, ShipOptions, ShipSystem } from './types.js';

export function createShip(body: BodyId, options: ShipOptions): Ship {
  return {
    body,
    hull: readPositive('hull', options.hull),
    shield: readAmount('shield', options.shield ?? 0),
    shieldMargin: readAmount('shieldMargin', options.shieldMargin ?? 0),
    systems: (options.systems ?? []).map(({ name, position, health = 100 }, i) => ({
      name,
      position: readVector(`systems[${i}].position`, position),
      health: readAmount(`systems[${i}].health`, health),
    })),
    falloff: readPositive('falloff', options.falloff ?? 1),
    layers: readBits('layers', options.layers ?? 1),
    mass: readPositive('mass', options.mass ?? 1),
    position: readVector('position', options.position ?? [0, 0, 0]),
    velocity: readVector('velocity', options.velocity ?? [0, 0, 0]),
  };
}

/** Names the first bad one of the fields that a step reads. */
export function faultOf({ body, shield, shieldMargin, layers }: Ship, shieldLayers: number): RangeError | undefined {
  if (!(shield >= 0)) return outOfRange(`shield of body ${body}`, shield, 'at least 0');
  if (!isLength(shieldMargin)) {
    return outOfRange(`shieldMargin of body ${body}`, shieldMargin, `from 0 to ${MAX_COORDINATE.toExponential()}`);
  }
  if (!(layers & shieldLayers)) return undefined;
  return outOfRange(`layers of body ${body}`, layers, `clear of shieldLayers, 0x${shieldLayers.toString(16)}`);
}

/**
 * Takes `amount` from the hull, whatever the shield, and `amount / (1 + (distance / falloff)²)` from each system.
 * Nothing goes below 0. Hits and collisions do this themselves; call it for blasts of your own.
 *
 * @param localPoint - Where the blow lands, in the space of the ship's mesh.
 */
export function damageHull(ship: Ship, amount: number, localPoint: Vec3Like): Damage {
  readAmount('amount', amount);
  const point = readVector('localPoint', localPoint);
  const broken: ShipSystem[] = [];
  for (const system of ship.systems) {
    if (system.health <= 0) continue;
    const distance = vec3n.distance(point, [...system.position]);
    system.health = Math.max(0, system.health - amount / (1 + (distance / ship.falloff) ** 2));
    if (system.health === 0) broken.push(system);
  }
  const destroyed = ship.hull > 0 && ship.hull <= amount;
  ship.hull = Math.max(0, ship.hull - amount);
  return { amount, broken, destroyed };
}

/** A side without a ship is scenery: at rest, immovable, and centred on the point of contact. */
export function collideShips(
  shipA: Ship | undefined,
  shipB: Ship | undefined,
  contact: Contact,
  options: CollisionOptions,
): Collision | null {
  const damagePerSpeed = readAmount('damagePerSpeed', options.damagePerSpeed ?? 1);
  const pointA = readVector('contact.localPointA', contact.localPointA);
  const pointB = readVector('contact.localPointB', contact.localPointB);
  const scenery: Mover = { position: contact.point, velocity: [0, 0, 0], mass: Infinity };
  const a = shipA ?? scenery;
  const b = shipB ?? scenery;
  const speed = vec3n.distance(Array.from(a.velocity), Array.from(b.velocity));
  if (!bounce(a, b, options)) return null;
  const total = 2 * damagePerSpeed * speed;
  return {
    speed,
    damageA: shipA && damageHull(shipA, total * shareOf(a.mass, b.mass), pointA),
    damageB: shipB && damageHull(shipB, total * shareOf(b.mass, a.mass), pointB),
  };
}

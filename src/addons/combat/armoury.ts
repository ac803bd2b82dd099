import { checkThat, readAmount, readBits, readLength, readPositive } from '../../base/checks.js';
import type { Weapon } from './types.js';

const MAX_SHIELD_LAYERS = 24;
const MAX_WEAPONS = 2 ** 16;

/** Unlike `readLength` alone, this throws a RangeError for what is no number too. */
function readSize(name: string, value: number): number {
  return readLength(name, readAmount(name, value));
}

/** A weapon's checked numbers, and the layer of the ships whose shields stop it. */
export interface WeaponType {
  shieldDamage: number;
  hullDamage: number;
  lifetime: number;
  length: number;
  radius: number;
  mask: number;
  marginMask: number;
}

/**
 * The weapons of one battle. A shield stops some weapons and not others, all in one cast: each distinct damage to
 * shields gets a layer, which is that weapon's `marginMask`, and a ship is on it while its energy is higher.
 */
export class Armoury<W extends Weapon> {
  readonly weapons: readonly W[];
  readonly types: readonly WeaponType[];
  /** Every layer that stands for a shield's strength. */
  readonly shieldLayers: number;
  private readonly thresholds: number[];
  private readonly indices: Map<W, number>;

  constructor(weapons: readonly W[]) {
    const count = (weapons as readonly W[] | undefined)?.length ?? 0;
    checkThat(count > 0 && count <= MAX_WEAPONS, 'weapons.length', count, `from 1 to ${MAX_WEAPONS}`);
    this.weapons = [...weapons];
    this.indices = new Map(weapons.map((weapon, index) => [weapon, index]));
    const damages = weapons.map((weapon, i) => readAmount(`weapons[${i}].shieldDamage`, weapon.shieldDamage));
    this.thresholds = [...new Set(damages)].sort((a, b) => a - b);
    const distinct = this.thresholds.length;
    checkThat(
      distinct <= MAX_SHIELD_LAYERS,
      'the count of distinct shieldDamage',
      distinct,
      `at most ${MAX_SHIELD_LAYERS}`,
    );
    this.shieldLayers = this.layersHeldBy(Infinity);
    this.types = weapons.map((weapon, i) => ({
      shieldDamage: damages[i],
      hullDamage: readAmount(`weapons[${i}].hullDamage`, weapon.hullDamage),
      lifetime: readPositive(`weapons[${i}].lifetime`, weapon.lifetime),
      length: readSize(`weapons[${i}].length`, weapon.length ?? 0),
      radius: readSize(`weapons[${i}].radius`, weapon.radius ?? 0),
      mask: (readBits(`weapons[${i}].mask`, weapon.mask ?? -1) & ~this.shieldLayers) >>> 0,
      marginMask: 2 ** (31 - this.thresholds.indexOf(damages[i])),
    }));
  }

  indexOf(weapon: W): number {
    const index = this.indices.get(weapon);
    if (index === undefined) throw new RangeError('weapon is not one of the weapons that this Combat was made with');
    return index;
  }

  /** The layers of the weapons that a shield with this much energy stops. */
  layersHeldBy(energy: number): number {
    let layers = 0;
    for (let i = 0; i < this.thresholds.length && energy > this.thresholds[i]; i++) layers += 2 ** (31 - i);
    return layers;
  }
}

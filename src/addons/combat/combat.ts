import {
  checkArray,
  checkChoice,
  checkInteger,
  checkThat,
  isLength,
  readAmount,
  readFlag,
  readVector,
} from '../../base/checks.js';
import { notAWorld } from '../../base/describe.js';
import type { BodyId, Contact, Vec3, World } from '../../index.js';
import type { SwarmView } from '../swarm/types.js';
import { checkProjectileId } from '../swarm/view.js';
import { Armoury } from './armoury.js';
import { Faults } from './faults.js';
import { castPool } from './pool-casting.js';
import { Pool } from './pool.js';
import { collideShips, createShip, damageHull, faultOf } from './ship.js';
import { SwarmShots } from './swarm-shots.js';
import type { Casting, Touch } from './touch.js';
import type {
  Collision,
  CollisionOptions,
  CombatOptions,
  CombatWorld,
  Damage,
  ProjectileHit,
  Projectiles,
  Ship,
  ShipOptions,
  Shot,
  Weapon,
} from './types.js';

/** A step whose results have not been applied yet. */
interface PendingStep {
  number: number;
  /** What it found to have gone bad. */
  faults: Faults;
  /** For each ship, the layers of the weapons that its margin stopped when the casts were made. */
  shields: Map<BodyId, number>;
  castings: Casting[];
  arrival: Promise<void>;
  outcomes?: PromiseSettledResult<() => Touch[]>[];
}

/** A ship, with what its body was last given. */
interface ShipEntry {
  ship: Ship;
  layers: number;
  castMargin: number;
  /** Whether the last step found a bad field, which is then not named again. */
  wasFaulty: boolean;
}

/** A touch, with what is known of its step. */
interface Claim {
  touch: Touch;
  step: number;
  atMargin: boolean;
}

/**
 * Projectiles, shields and damage in one world. Each frame, move the bodies, call `step`, and take the hits from
 * `poll` or `resolve`. Damage is dealt only inside those two and `collide`, never behind the game's back.
 */
export class Combat<W extends Weapon = Weapon> {
  private readonly armoury: Armoury<W>;
  private readonly pool: Pool;
  private readonly swarmShots: SwarmShots | undefined;
  private fired = 0;
  private readonly ships = new Map<BodyId, ShipEntry>();
  private readonly steps: PendingStep[] = [];
  /** By id: the first thing touched by a projectile whose earlier path is being swept again. */
  private readonly fallbacks = new Map<number, Claim>();
  /** Outlives a call that throws, so that no hit is lost. */
  private undelivered: ProjectileHit<W>[] = [];
  private readonly faults = new Faults();

  constructor(
    private readonly world: CombatWorld,
    options: CombatOptions<W>,
  ) {
    if (world instanceof Promise) throw notAWorld(world);
    const { weapons, precision = 'float64' } = options;
    checkChoice('precision', precision, ['float32', 'float64']);
    this.armoury = new Armoury(weapons);
    this.pool = new Pool(this.armoury.types, precision === 'float32' ? Float32Array : Float64Array);
    if (readFlag('swarm', options.swarm, false)) this.swarmShots = new SwarmShots(world as World, this.armoury.types);
  }

  /** The pool. It grows as needed, and allocates nothing per projectile. */
  get projectiles(): Projectiles {
    return this.pool;
  }

  /** With the option `swarm`, the projectiles that aren't steered. A position is a bolt's tip, and a tag its weapon's index. */
  get swarm(): SwarmView | undefined {
    return this.swarmShots?.view;
  }

  /** How many steps' results have not been applied yet. */
  get pending(): number {
    return this.steps.length;
  }

  /** Resolves once every step so far has its results, or has failed. It applies nothing: `poll` does. */
  get arrival(): Promise<void> {
    return Promise.all(this.steps.map((step) => step.arrival)).then(() => undefined);
  }

  /** The layers that stand for the strength of shields. Keep them out of the masks of your own queries. */
  get shieldLayers(): number {
    return this.armoury.shieldLayers;
  }

  /** Makes a body a ship until it is removed from the world. From now on combat sets its layers and `castMargin`. */
  addShip(body: BodyId, options: ShipOptions): Ship {
    checkThat(this.world.hasBody(body), 'body', body, 'in the world');
    checkThat(!this.ships.has(body), 'body', body, 'one that is not a ship yet');
    const ship = createShip(body, options);
    const fault = faultOf(ship, this.shieldLayers);
    if (fault) throw fault;
    this.world.updateBody(body, { layers: ship.layers, castMargin: 0 });
    this.ships.set(body, { ship, layers: ship.layers, castMargin: 0, wasFaulty: false });
    return ship;
  }

  /** Undefined for scenery and for a removed body. */
  shipOf(body: BodyId): Ship | undefined {
    return this.world.hasBody(body) ? this.ships.get(body)?.ship : undefined;
  }

  /** Adds a projectile, and returns a number that no other has had. */
  fire(shot: Shot<W>): number {
    const weapon = this.armoury.indexOf(shot.weapon);
    if (this.swarmShots && !readFlag('steered', shot.steered, false))
      this.swarmShots.fire(this.fired + 1, weapon, shot);
    else this.pool.spawn(this.fired + 1, weapon, shot);
    return ++this.fired;
  }

  /** Ends projectiles early, by the numbers that `fire` returned. What they touched before still counts. */
  removeProjectiles(ids: ArrayLike<number>): void {
    checkArray('ids', ids);
    const unwanted = new Set(Array.from(ids));
    Array.from(ids).forEach((id, i) => Number.isSafeInteger(id) || checkProjectileId(`ids[${i}]`, id));
    const { slotCount, id, life } = this.pool;
    for (let slot = 0; slot < slotCount; slot++) if (unwanted.has(id[slot])) life[slot] = 0;
    for (const id of unwanted) this.swarmShots?.remove(id);
  }

  /** Advances every projectile by `dt` and casts them all against the bodies' motion. It doesn't wait. */
  step(dt: number): void {
    const { world, pool, swarmShots } = this;
    readAmount('dt', dt);
    swarmShots?.checkStep(dt);
    const faults = new Faults();
    const shields = this.raiseShields(faults);
    const castings = swarmShots?.advance(dt, faults) ?? [];
    const casts = pool.advance(dt, faults);
    if (!swarmShots || casts.sweep.count > 0) castings.push(castPool(world, pool, casts));
    const arrival = Promise.allSettled(castings.map((casting) => casting.arrival)).then((outcomes) => {
      step.outcomes = outcomes;
    });
    const step: PendingStep = { number: pool.steps, faults, shields, castings, arrival };
    this.steps.push(step);
  }

  /**
   * Applies the results that have arrived, and returns their hits in order of time. If a step's cast failed it throws
   * that error, once, and the next step covers the lost paths. It also throws, once, to name the projectiles and ships
   * whose numbers went bad. After either, the next call returns the hits.
   */
  poll(): ProjectileHit<W>[] {
    return this.applyThrough(Infinity);
  }

  /**
   * As `poll`, but waits for every step except the latest `lag`, and applies no others. With a fixed `lag`, the
   * outcome doesn't depend on how fast the results come.
   */
  async resolve(lag = 0): Promise<ProjectileHit<W>[]> {
    checkInteger('lag', lag, 0);
    const due = this.steps.slice(0, Math.max(0, this.steps.length - lag));
    await Promise.all(due.map((step) => step.arrival));
    return this.applyThrough(due.at(-1)?.number ?? 0);
  }

  /**
   * Bounces the two bodies of a contact or an impact, and damages their hulls where they met. A ship of mass `m`
   * against one of mass `M` takes `damagePerSpeed × speed × 2M / (m + M)`. Scenery is immovable and at rest.
   *
   * @returns Null, with nothing changed, if they are not closing or one has been removed.
   */
  collide(contact: Contact, options: CollisionOptions = {}): Collision | null {
    if (!this.world.hasBody(contact.bodyA) || !this.world.hasBody(contact.bodyB)) return null;
    return collideShips(this.shipOf(contact.bodyA), this.shipOf(contact.bodyB), contact, options);
  }

  /** With the option `swarm`, frees its buffers once the pending steps are done. Destroying the world does that too. */
  release(): void {
    this.swarmShots?.close();
  }

  /** Tells the world which weapons each shield stops now. A bad field counts as 0, so that it stops no step. */
  private raiseShields(faults: Faults): Map<BodyId, number> {
    const shields = new Map<BodyId, number>();
    for (const [body, entry] of this.ships) {
      if (!this.world.hasBody(body)) {
        this.ships.delete(body);
        continue;
      }
      const { ship } = entry;
      const fault = faultOf(ship, this.shieldLayers);
      if (fault && !entry.wasFaulty) faults.add(() => fault.message);
      entry.wasFaulty = fault !== undefined;
      const held = isLength(ship.shieldMargin) && ship.shieldMargin > 0 ? this.armoury.layersHeldBy(ship.shield) : 0;
      if (held !== 0) shields.set(body, held);
      const layers = ((ship.layers & ~this.shieldLayers) | held) >>> 0;
      const castMargin = held === 0 ? 0 : ship.shieldMargin;
      if (layers === entry.layers && castMargin === entry.castMargin) continue;
      this.world.updateBody(body, { layers, castMargin });
      Object.assign(entry, { layers, castMargin });
    }
    return shields;
  }

  private applyThrough(lastStep: number): ProjectileHit<W>[] {
    const hitsAreOverdue = this.undelivered.length > 0;
    for (let step = this.steps.at(0); step?.outcomes && step.number <= lastStep; step = this.steps.at(0)) {
      const { outcomes, castings } = step;
      const failure = outcomes.find((outcome) => outcome.status === 'rejected');
      this.faults.addAll(step.faults);
      outcomes.forEach(({ status }, i) => status === 'rejected' && castings[i].sweepAllAgain());
      this.apply(
        step,
        outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value() : [])),
      );
      this.steps.shift();
      this.pool.settle();
      this.swarmShots?.settle(step.number);
      if (failure) throw failure.reason;
    }
    // Faults wait their turn, or a game that makes one every frame would never be given its hits.
    if (!hitsAreOverdue) this.faults.report();
    const hits = this.undelivered;
    this.undelivered = [];
    return hits;
  }

  private apply({ number: step, shields }: PendingStep, touches: Touch[]): void {
    const { fallbacks } = this;
    const claims: Claim[] = [];
    for (const touch of touches) {
      if (touch.isSpent()) continue;
      const atMargin = ((shields.get(touch.hit.body) ?? 0) & this.armoury.types[touch.weapon].marginMask) !== 0;
      const claim = { touch, step, atMargin };
      if (touch.countsIn(step)) claims.push(claim);
      else if (!fallbacks.has(touch.id) && this.judge(claim)) fallbacks.set(touch.id, claim);
    }
    // Slots depend on when results came and ids don't, so shields drain in the same order at any lag.
    claims.sort(({ touch: a }, { touch: b }) => a.hit.fraction - b.hit.fraction || a.id - b.id);
    for (const claim of claims) {
      // What stopped the cast has gone, and hid whatever lay beyond it.
      if (!this.land(claim)) claim.touch.sweepAgain(this.driftOf(claim.touch.hit.body));
    }
    for (const [id, claim] of fallbacks) if (claim.touch.countsIn(step) && !this.land(claim)) fallbacks.delete(id);
  }

  /** A ship's velocity, if it is sound. To throw here would leave a step half applied. */
  private driftOf(body: BodyId): Vec3 | undefined {
    const ship = this.shipOf(body);
    try {
      return ship && readVector('velocity', ship.velocity);
    } catch (error) {
      this.faults.add(() => `the ship of body ${body} was taken to be at rest: ${(error as Error).message}`);
      return undefined;
    }
  }

  /** What a touch amounts to now. Undefined if the body has been removed, or the shield that was met has failed. */
  private judge({ touch: { hit, weapon }, atMargin }: Claim): ProjectileHit['kind'] | undefined {
    if (!this.world.hasBody(hit.body)) return undefined;
    const ship = this.shipOf(hit.body);
    if (!ship) return 'scenery';
    if (ship.shield > this.armoury.types[weapon].shieldDamage) return 'shield';
    return atMargin ? undefined : 'hull';
  }

  /** Ends the projectile and deals its damage, if the touch still stands. */
  private land(claim: Claim): boolean {
    const kind = this.judge(claim);
    if (!kind) return false;
    const { armoury } = this;
    const { touch, step } = claim;
    const { body, triangle, fraction, point, localPoint, normal, backFace, faceNormal, barycentric } = touch.hit;
    const { shieldDamage, hullDamage } = armoury.types[touch.weapon];
    const ship = this.shipOf(body);
    let damage: Damage = { amount: kind === 'shield' ? shieldDamage : 0, broken: [], destroyed: false };
    if (ship && kind === 'shield') ship.shield -= shieldDamage;
    else if (ship) damage = damageHull(ship, hullDamage, localPoint);
    touch.spend();
    this.fallbacks.delete(touch.id);
    const shot = { projectile: touch.id, weapon: armoury.weapons[touch.weapon], owner: touch.owner };
    this.undelivered.push({
      kind,
      ship,
      step,
      body,
      triangle,
      fraction,
      point,
      localPoint,
      normal,
      backFace,
      faceNormal,
      barycentric,
      ...shot,
      ...damage,
    });
    return true;
  }
}

import type { BodyId, Impact, Vec3, Vec3Like, World } from 'octohit';
import { Combat } from 'octohit/combat';
import type { Damage, ProjectileHit } from 'octohit/combat';
import type { SwarmView } from 'octohit/swarm';
import { Matrix4, Vector3 } from 'three';
import { createRocks, placeAsteroid } from './asteroids.js';
import type { Asteroid } from './asteroids.js';
import { createRoster, targetDesign } from './designs.js';
import { carryOver, fireShots, GUNS } from './gunnery.js';
import type { Gun } from './gunnery.js';
import type { Model } from './model.js';
import { Dice } from './random.js';
import { deploy, frontOf, giveOrders } from './tactics.js';
import { NEUTRAL, Vessel } from './vessel.js';
import type { Fate } from './vessel.js';

export interface Load {
  ships: number;
  projectiles: number;
}

/** What happened, for whoever draws or counts it. */
export type BattleEvent =
  | { type: 'hit'; hit: ProjectileHit<Gun>; vessel: Vessel | undefined }
  | { type: 'bounce'; point: Vec3; speed: number }
  | { type: 'broken'; vessel: Vessel; localPoint: Readonly<Vec3> }
  | { type: 'shield-down' | 'destroyed' | 'arrived'; vessel: Vessel };

const ASTEROID_LAYER = 8;
const RESPAWN_TIME = 2;
/** The most projectiles that are added or ended at once to follow the load, so that a frame stays short. */
export const LOAD_BATCH = 50_000;

/** Two fleets in an asteroid field. It knows nothing of a page: give it a world, then call `collect` and `step`. */
export class Battle {
  vessels: Vessel[] = [];
  readonly asteroids: Asteroid[] = [];
  dropped: Vessel | undefined;
  combat: Combat<Gun>;
  readonly totals = { steps: 0, hits: 0, shieldHits: 0, hullHits: 0, bounces: 0, losses: [0, 0] };
  /** Rises whenever bodies move, come or go, by a step or otherwise. */
  revision = 0;
  /** Called in each step once the bodies are placed, to make its casts. It must call `cast` once. */
  aroundCasts: (cast: () => void, dt: number) => void = (cast) => cast();

  /** A place in a fleet: its ship, or the time at which the next one arrives. */
  private readonly berths: (Vessel | number)[] = [];
  private readonly byBody = new Map<BodyId, Vessel>();
  private readonly roster = createRoster();
  private readonly rocks = createRocks();
  private readonly dice: Dice;
  private events: BattleEvent[] = [];
  private impacts: PromiseSettledResult<Impact[]>[] = [];
  private lastImpacts: Promise<unknown> = Promise.resolve();
  private time = 0;
  /** How many the load wants that have yet to be put in flight. */
  private owed = 0;
  /** While there are too many: the ids to choose from. */
  private surplus: Float64Array | undefined;

  constructor(
    public world: World,
    public load: Load,
    private readonly seed: number,
  ) {
    this.dice = new Dice(seed);
    this.combat = this.createCombat();
    this.setLoad(load);
  }

  /** Half the length of the front. */
  get front(): number {
    return frontOf(this.load.ships);
  }

  get triangleCount(): number {
    const models = [...this.vessels.map(({ design }) => design), ...this.asteroids.map(({ model }) => model)];
    return models.reduce((sum, { mesh }) => sum + mesh.triangleCount, 0);
  }

  get swarm(): SwarmView {
    const { swarm } = this.combat;
    if (!swarm) throw new Error('combat has no swarm');
    return swarm;
  }

  get projectileCount(): number {
    return this.swarm.count;
  }

  /** Whether `approachLoad` has more to do. */
  get isChangingLoad(): boolean {
    return this.owed > 0 || this.projectileCount > this.load.projectiles;
  }

  private get toughness(): number {
    return Math.max(0.2, this.load.projectiles / this.load.ships / 20);
  }

  /** Compiles the kernels that a step needs, without blocking. */
  async prepare(): Promise<void> {
    await Promise.all([this.swarm.prepare(), this.world.prepare(['castSegments', 'findImpacts'])]);
  }

  /** The ships follow at once, and the projectiles by one batch. `approachLoad` does the rest. */
  setLoad({ ships, projectiles }: Load): void {
    this.load = { ships, projectiles };
    this.revision++;
    const asteroids = Math.round(((this.front + 50) / 20) ** 2);
    for (const { body } of this.asteroids.splice(asteroids)) this.world.removeBody(body);
    while (this.asteroids.length < asteroids) {
      this.asteroids.push(this.addAsteroid(placeAsteroid(this.asteroids.length, this.rocks, this.seed)));
    }

    for (const berth of this.berths.splice(ships)) if (berth instanceof Vessel) this.remove(berth, 'withdrawn');
    for (const vessel of this.vessels) vessel.setToughness(this.toughness);
    while (this.berths.length < ships) this.launch(this.berths.length, true);

    this.commandFleets();
    this.owed = Math.max(0, projectiles - this.projectileCount);
    this.approachLoad();
  }

  /** Adds a batch of projectiles in mid-flight, or ends one. Call it every frame, paused or not. */
  approachLoad(): void {
    const { combat, swarm } = this;
    const excess = swarm.count - this.load.projectiles;
    if (excess > 0) {
      // Nothing is fired meanwhile, so one list serves.
      const surplus = this.surplus ?? swarm.list().id;
      const kept = Math.max(0, surplus.length - Math.min(excess, LOAD_BATCH));
      // Neighbours in the list were fired together, so ending a run of them would leave a gap.
      this.dice.dealToEnd(surplus, surplus.length - kept);
      combat.removeProjectiles(surplus.subarray(kept));
      this.surplus = swarm.count > this.load.projectiles ? surplus.subarray(0, kept) : undefined;
      return;
    }
    this.surplus = undefined;
    const batch = Math.min(this.owed, LOAD_BATCH);
    this.owed -= batch;
    if (batch > 0) fireShots(combat, this.vessels, batch, Infinity, this.dice);
  }

  /** Moves everything on by `dt`, and asks the engine what was hit. The answers come later, through `collect`. */
  step(dt: number): void {
    const { world, combat } = this;
    this.time += dt;
    this.totals.steps++;
    this.revision++;
    this.berths.forEach((berth, index) => {
      // A ship that has lost its engines or its bridge would drift off for ever.
      if (berth instanceof Vessel && berth.position.length() > 1.2 * this.front + 100) this.retire(berth, 'adrift');
      if (typeof berth === 'number' && berth <= this.time)
        this.events.push({ type: 'arrived', vessel: this.launch(index) });
    });
    this.commandFleets();
    const previous = new Matrix4();
    for (const vessel of this.vessels) {
      previous.copy(vessel.pose);
      vessel.update(dt);
      world.setTransform(vessel.ship.body, vessel.pose.elements, previous.elements);
    }
    this.aroundCasts(() => combat.step(dt), dt);
    this.lastImpacts = Promise.allSettled([world.findImpacts()]).then(([outcome]) => this.impacts.push(outcome));
    const ended = this.load.projectiles - this.owed - this.projectileCount;
    if (ended <= 0) return;
    this.surplus = undefined;
    fireShots(combat, this.vessels, ended, -dt, this.dice);
  }

  /** Applies the answers that have come, and tells what happened since the last call. */
  collect(): BattleEvent[] {
    this.applyHits(this.combat.poll());
    for (const outcome of this.impacts.splice(0)) {
      if (outcome.status === 'rejected') throw outcome.reason;
      for (const impact of outcome.value) this.applyImpact(impact);
    }
    return this.events.splice(0);
  }

  /** Waits for every answer. */
  async settle(): Promise<void> {
    this.applyHits(await this.combat.resolve());
    await this.lastImpacts;
  }

  /** Carries the battle on in another world. Call `settle` first, or hits still on their way are lost. */
  moveTo(world: World): void {
    const projectiles = this.swarm.list();
    this.surplus = undefined;
    this.combat.release();
    this.world = world;
    this.combat = this.createCombat();
    this.impacts = [];
    this.byBody.clear();
    for (const asteroid of this.asteroids) this.addAsteroid(asteroid);
    const owners = new Map(this.vessels.map((vessel) => [vessel.ship.body, this.addBodyOf(vessel)]));
    carryOver(projectiles, this.combat, owners);
  }

  /** Puts a model between the fleets, in place of the last one. */
  setDropped(name: string, model: Model): Vessel {
    if (this.dropped) this.remove(this.dropped, 'withdrawn');
    this.dropped = new Vessel(targetDesign(name, model), NEUTRAL, this.toughness);
    this.add(this.dropped);
    for (const vessel of this.vessels) vessel.patience = 0;
    return this.dropped;
  }

  /** The ship first met by a segment. Shields don't count, and asteroids are in the way. */
  pick(start: Vec3Like, end: Vec3Like): Vessel | undefined {
    const hit = this.world.castSegment(start, end, { marginMask: 0 });
    return hit ? this.byBody.get(hit.body) : undefined;
  }

  private createCombat(): Combat<Gun> {
    return new Combat(this.world, { weapons: GUNS, swarm: true });
  }

  private commandFleets(): void {
    for (const vessel of this.vessels) giveOrders(vessel, this.vessels, this.dropped, this.front, this.dice);
  }

  private addAsteroid(asteroid: Asteroid): Asteroid {
    const { position, orientation, scale, model } = asteroid;
    const transform = new Matrix4().compose(position, orientation, new Vector3().setScalar(scale)).elements;
    asteroid.body = this.world.addBody(model.mesh, { transform, layers: ASTEROID_LAYER, mask: ~ASTEROID_LAYER });
    return asteroid;
  }

  private launch(berth: number, opening = false): Vessel {
    const vessel = new Vessel(this.roster[(berth >> 1) % this.roster.length], berth % 2 ? 1 : 0, this.toughness);
    const neighbours = [...this.vessels, ...this.asteroids.map(({ position, scale }) => ({ position, radius: scale }))];
    deploy(vessel, neighbours, this.front, opening, this.dice);
    this.add(vessel);
    return (this.berths[berth] = vessel);
  }

  private add(vessel: Vessel): void {
    this.vessels.push(vessel);
    this.addBodyOf(vessel);
  }

  private addBodyOf(vessel: Vessel): BodyId {
    const body = this.world.addBody(vessel.design.mesh, { transform: vessel.pose.elements });
    vessel.ship = this.combat.addShip(body, vessel.shipOptions());
    this.byBody.set(body, vessel);
    this.revision++;
    return body;
  }

  private remove(vessel: Vessel, fate: Fate): void {
    vessel.fate = fate;
    this.revision++;
    this.world.removeBody(vessel.ship.body);
    this.byBody.delete(vessel.ship.body);
    this.vessels.splice(this.vessels.indexOf(vessel), 1);
  }

  private applyHits(hits: ProjectileHit<Gun>[]): void {
    const { totals, events } = this;
    totals.hits += hits.length;
    for (const hit of hits) {
      const vessel = this.byBody.get(hit.body);
      events.push({ type: 'hit', hit, vessel });
      if (!vessel) continue;
      vessel.sinceHit = 0;
      vessel.hitsTaken++;
      totals[hit.kind === 'shield' ? 'shieldHits' : 'hullHits']++;
      if (hit.kind === 'shield' && vessel.ship.shield <= GUNS[0].shieldDamage && vessel.ship.shield > 0) {
        vessel.ship.shield = 0;
        events.push({ type: 'shield-down', vessel });
      }
      this.applyDamage(vessel, hit);
    }
  }

  private applyImpact(impact: Impact): void {
    const [a, b] = [this.byBody.get(impact.bodyA), this.byBody.get(impact.bodyB)];
    // Hulls that already overlap have no one normal: without it they part along the line between their centres.
    const normal = impact.fraction > 0 ? impact.normal : undefined;
    if (!normal) {
      a?.edgeAwayFrom(b, impact.point);
      b?.edgeAwayFrom(a, impact.point);
    }
    const collision = this.combat.collide(impact, { normal, restitution: 0.8, damagePerSpeed: 0.4 * this.toughness });
    if (!collision) return;
    this.totals.bounces++;
    this.events.push({ type: 'bounce', point: impact.point, speed: collision.speed });
    if (a && collision.damageA) this.applyDamage(a, collision.damageA);
    if (b && collision.damageB) this.applyDamage(b, collision.damageB);
  }

  private applyDamage(vessel: Vessel, { broken, destroyed }: Damage): void {
    for (const { position } of broken) this.events.push({ type: 'broken', vessel, localPoint: position });
    if (!destroyed) return;
    this.events.push({ type: 'destroyed', vessel });
    this.totals.losses[vessel.team]++;
    this.retire(vessel, 'destroyed');
  }

  private retire(vessel: Vessel, fate: Fate): void {
    this.berths[this.berths.indexOf(vessel)] = this.time + RESPAWN_TIME;
    this.remove(vessel, fate);
  }
}

import type { ProjectileHit } from 'octohit/combat';
import { Group, MathUtils, Quaternion, Vector3 } from 'three/webgpu';
import type { BattleEvent } from '../simulation/battle.js';
import type { Gun } from '../simulation/gunnery.js';
import type { Vessel } from '../simulation/vessel.js';
import { DUST, FIRE, SHIELD_COLOURS, SPARK, WHITE } from './palette.js';
import { shieldBatch } from './solids.js';
import { Sprites } from './sprites.js';

interface Particle {
  kind: 'glow' | 'spark' | 'wave';
  position: Vector3;
  velocity: Vector3;
  colour: Vector3;
  size: number;
  age: number;
  life: number;
}

/** A shield's flare, in its ship's own space. */
interface Flare {
  vessel: Vessel;
  position: Vector3;
  facing: Quaternion;
  size: number;
  age: number;
}

const FLARE_LIFE = 0.55;
const FORWARD = new Vector3(0, 0, 1);
const [point, streak, facing] = [new Vector3(), new Vector3(), new Quaternion()];

/** Sparks, fire and shield flares. Each one starts at an answer of the engine's. */
export class Effects extends Group {
  private readonly glows = new Sprites('glow');
  private readonly waves = new Sprites('wave');
  private readonly shields = shieldBatch();
  private particles: Particle[] = [];
  private flares: Flare[] = [];
  private readonly lastFlare = new WeakMap<Vessel, number>();
  private time = 0;

  /** @param budget - About how many particles hits may keep alive. */
  constructor(private readonly budget: number) {
    super();
    this.add(this.glows, this.waves, this.shields);
  }

  show(events: BattleEvent[]): void {
    for (const event of events) {
      if (event.type === 'hit') this.showHit(event.hit, event.vessel);
      else if (event.type === 'bounce') this.burst(point.fromArray(event.point), 1 + event.speed / 25, SPARK, 16);
      else if (event.type === 'broken') {
        this.burst(
          point.fromArray(event.localPoint).applyMatrix4(event.vessel.pose),
          0.2 * event.vessel.radius,
          FIRE,
          12,
        );
      } else if (event.type === 'destroyed') this.explode(event.vessel);
      else {
        const { position, radius, team } = event.vessel;
        this.emit('wave', position, 1.5 * radius, SHIELD_COLOURS[team], 0.5);
        if (event.type === 'arrived') this.emit('glow', position, 1.1 * radius, SHIELD_COLOURS[team], 0.4);
      }
    }
  }

  update(dt: number, vessels: Vessel[]): void {
    this.time += dt;
    for (const vessel of vessels) this.smoulder(vessel, dt);
    for (const particle of this.particles) {
      const { kind, position, velocity, colour, size } = particle;
      const done = particle.age / particle.life;
      const left = 1 - done;
      if (kind === 'spark')
        this.glows.shine(position, size, colour, 2 * left, streak.copy(velocity).multiplyScalar(0.07));
      else if (kind === 'glow') this.glows.shine(position, size * (0.6 + 0.6 * done), colour, 2.2 * left * left);
      else this.waves.shine(position, size * (1 - 0.7 * left * left), colour, 0.5 * left * left);
      position.addScaledVector(velocity, dt);
    }
    for (const { vessel, position, facing: localFacing, size, age } of this.flares) {
      facing.multiplyQuaternions(vessel.orientation, localFacing);
      this.shields.putVector(point.copy(position).applyMatrix4(vessel.pose), size).putVector(facing, facing.w);
      this.shields.putVector(SHIELD_COLOURS[vessel.team], age / FLARE_LIFE);
    }
    this.particles = this.particles.filter((particle) => (particle.age += dt) < particle.life);
    this.flares = this.flares.filter((flare) => (flare.age += dt) < FLARE_LIFE && !flare.vessel.gone);
    for (const batch of [this.glows, this.waves, this.shields]) batch.flush();
  }

  private showHit(hit: ProjectileHit<Gun>, vessel: Vessel | undefined): void {
    const heavy = hit.weapon.kind === 'torpedo';
    if (vessel && hit.kind === 'shield') return this.flare(vessel, hit, heavy);
    // Under heavy fire only a share of the hits can be shown.
    if (Math.random() < this.particles.length / this.budget / (heavy ? 1.5 : 1)) return;
    // The result is a step or more old: `localPoint` finds the spot on the ship as it is now.
    if (vessel) point.fromArray(hit.localPoint).applyMatrix4(vessel.pose);
    else point.fromArray(hit.point);
    const normal = new Vector3(...hit.normal);
    point.addScaledVector(normal, 0.3);
    if (heavy) return this.burst(point, 1.5, FIRE, 6);
    this.emit('glow', point, vessel ? 1 : 0.7, vessel ? FIRE : DUST, 0.25);
    this.emit('spark', point, 0.12, vessel ? SPARK : DUST, 0.4, 8).velocity.addScaledVector(normal, 9);
  }

  private flare(vessel: Vessel, hit: ProjectileHit<Gun>, heavy: boolean): void {
    const interval = (heavy ? 0.2 : 1) * (0.9 / vessel.radius);
    if (this.time - (this.lastFlare.get(vessel) ?? -1) < interval) return;
    this.lastFlare.set(vessel, this.time);
    const normal = new Vector3(...hit.normal).applyQuaternion(facing.copy(vessel.orientation).invert());
    this.flares.push({
      vessel,
      position: new Vector3(...hit.localPoint).addScaledVector(normal, vessel.ship.shieldMargin),
      facing: new Quaternion().setFromUnitVectors(FORWARD, normal),
      size: (heavy ? 1.5 : 1) * (1.8 + 0.14 * vessel.radius),
      age: 0,
    });
  }

  /** Broken systems trail fire. */
  private smoulder(vessel: Vessel, dt: number): void {
    for (const { health, position } of vessel.ship.systems) {
      if (health > 0 || Math.random() > 14 * dt || this.particles.length > this.budget) continue;
      point.fromArray(position).applyMatrix4(vessel.pose);
      this.emit('glow', point, 0.8 + 0.12 * vessel.radius, FIRE, 0.8, 2 + 0.2 * vessel.radius);
    }
  }

  private explode({ position, radius, pose, design }: Vessel): void {
    this.emit('glow', position, 2.2 * radius, WHITE, 0.25);
    this.emit('wave', position, 3 * radius, FIRE, 1);
    for (let i = 0; i < 4 + radius / 2; i++) {
      point.fromArray(design.positions, 3 * MathUtils.randInt(0, design.positions.length / 3 - 1)).applyMatrix4(pose);
      this.emit(
        'glow',
        point,
        radius * MathUtils.randFloat(0.4, 0.9),
        FIRE,
        MathUtils.randFloat(0.7, 1.7),
        0.6 * radius,
      );
      for (let j = 0; j < 6; j++) this.emit('spark', point, 0.2, SPARK, MathUtils.randFloat(0.6, 1.8), 18 + radius);
    }
  }

  private burst(at: Vector3, size: number, colour: Vector3, sparks: number): void {
    this.emit('glow', at, 2.4 * size, colour, 0.5);
    for (let i = 0; i < sparks; i++) this.emit('spark', at, 0.15, SPARK, 0.7, 14 * size);
  }

  private emit(kind: Particle['kind'], at: Vector3, size: number, colour: Vector3, life: number, speed = 0): Particle {
    const velocity = new Vector3().randomDirection().multiplyScalar(speed * MathUtils.randFloat(0.3, 1));
    const particle = { kind, position: at.clone(), velocity, colour, size, age: 0, life };
    this.particles.push(particle);
    return particle;
  }
}

import type { Vec3 } from 'octohit';
import type { Ship, ShipOptions } from 'octohit/combat';
import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Design, SystemName } from './designs.js';

/** The two fleets, and a dropped model. */
export type Team = 0 | 1 | 2;
export const NEUTRAL = 2;
export const layerOf = (team: Team): number => 1 << team;

/** Why a ship is gone. It is withdrawn when the fleets are made smaller. */
export type Fate = 'destroyed' | 'adrift' | 'withdrawn';

const HULL = 60;
const SHIELD = 40;
/** Of the full shield, a second. */
const RECHARGE = 0.06;
const RECHARGE_PAUSE = 2.5;
const EDGE_STEP = 0.15;

const ORIGIN = new Vector3();
const UNIT_SCALE = new Vector3(1, 1, 1);
const UP = new Vector3(0, 1, 0);
const [heading, nose, up, velocity] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const [turn, facing] = [new Matrix4(), new Quaternion()];

/** A ship as the game sees it: how it flies and whom it fights. Its damage is in `ship`. */
export class Vessel {
  ship!: Ship;
  readonly position = new Vector3();
  readonly orientation = new Quaternion();
  readonly pose = new Matrix4();
  target: Vessel | undefined;
  /** A small ship flies here. A large one holds its line around it. */
  readonly waypoint = new Vector3();
  /** Seconds until it chooses its target and waypoint again. */
  patience = 0;
  sinceHit = Infinity;
  hitsTaken = 0;
  /** Undefined while it is in the battle. */
  fate: Fate | undefined;

  constructor(
    readonly design: Design,
    readonly team: Team,
    /** Multiplies hull and shield, so that ships last about as long at any rate of fire. */
    private toughness: number,
  ) {}

  get gone(): boolean {
    return this.fate !== undefined;
  }
  get radius(): number {
    return this.design.mesh.boundingSphere.radius;
  }
  get fullHull(): number {
    return HULL * this.design.strength * this.toughness;
  }
  get fullShield(): number {
    return this.team === NEUTRAL ? 0 : SHIELD * this.design.strength * this.toughness;
  }
  get fullSystem(): number {
    return 0.3 * this.fullHull;
  }

  /** What it has now, or on its first call what it starts with. */
  shipOptions(): ShipOptions {
    const { design } = this;
    if (this.ship) return this.ship;
    return {
      hull: this.fullHull,
      shield: this.fullShield,
      shieldMargin: design.shieldMargin,
      systems: design.systems.map((system) => ({ ...system, health: this.fullSystem })),
      falloff: 0.45 * this.radius,
      layers: layerOf(this.team),
      mass: design.mass,
      position: this.position.toArray(),
      velocity: nose.set(0, 0, design.speed).applyQuaternion(this.orientation).toArray(),
    };
  }

  setToughness(toughness: number): void {
    const ratio = toughness / this.toughness;
    this.toughness = toughness;
    this.ship.hull *= ratio;
    this.ship.shield *= ratio;
    for (const system of this.ship.systems) system.health *= ratio;
  }

  works(name: SystemName): boolean {
    return this.ship.systems.some((system) => system.name === name && system.health > 0);
  }

  place(position: Vector3, toward: Vector3): void {
    this.orientation.setFromRotationMatrix(turn.lookAt(toward, position, UP));
    this.pose.compose(this.position.copy(position), this.orientation, UNIT_SCALE);
  }

  /** A bounce only stops two hulls closing. This works them free: the lighter one gives way, in the next update. */
  edgeAwayFrom(other: Vessel | undefined, contact: Vec3): void {
    if (this.team === NEUTRAL || (other && other.design.mass < this.design.mass)) return;
    heading.subVectors(this.position, other?.position ?? heading.fromArray(contact)).setLength(EDGE_STEP);
    heading.add(velocity.fromArray(this.ship.position)).toArray(this.ship.position);
  }

  update(dt: number): void {
    const { ship, position, orientation } = this;
    this.patience -= dt;
    this.sinceHit += dt;
    if (this.sinceHit > RECHARGE_PAUSE && this.works('Shield generator')) {
      ship.shield = Math.min(this.fullShield, ship.shield + RECHARGE * this.fullShield * dt);
    }
    velocity.fromArray(ship.velocity);
    if (this.team === NEUTRAL) orientation.premultiply(facing.setFromAxisAngle(UP, 0.15 * dt)).normalize();
    else if (this.works('Engines')) this.steer(dt);
    velocity.toArray(ship.velocity);
    position.fromArray(ship.position).addScaledVector(velocity, dt).toArray(ship.position);
    this.pose.compose(position, orientation, UNIT_SCALE);
  }

  private steer(dt: number): void {
    const { design, orientation } = this;
    nose.set(0, 0, 1).applyQuaternion(orientation);
    if (this.works('Bridge')) {
      heading.subVectors(this.waypoint, this.position).normalize();
      // Leaning "up" into the turn banks the ship.
      up.subVectors(heading, nose)
        .multiplyScalar(0.6 * design.agility)
        .add(UP);
      orientation.rotateTowards(facing.setFromRotationMatrix(turn.lookAt(heading, ORIGIN, up)), design.agility * dt);
    }
    velocity.lerp(nose.multiplyScalar(design.speed), MathUtils.clamp(design.agility * dt, 0, 1));
  }
}

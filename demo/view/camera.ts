import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three/webgpu';
import type { Vec3 } from 'octohit';
import type { Vessel } from '../simulation/vessel.js';
import { SKY_RADIUS } from './sky.js';

const CENTRE = new Vector3();

/** Orbits the battle, or the ship that it is told to follow. */
export class OrbitCamera extends PerspectiveCamera {
  readonly controls: OrbitControls;
  private followed: Vessel | undefined;
  /** The distance that it is gliding to, if any. */
  private wantedDistance: number | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    private front: number,
  ) {
    super(50, 1, 1, 2 * SKY_RADIUS);
    this.position.set(-0.66, 0.33, 0.68).setLength(this.overviewDistance);
    this.controls = new OrbitControls(this, canvas);
    const autoRotate = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    Object.assign(this.controls, { autoRotate, autoRotateSpeed: -0.15, minDistance: 8, maxDistance: 1500 });
    this.controls.addEventListener('start', () => this.takeOver());
  }

  private get overviewDistance(): number {
    return 92 + 0.65 * this.front;
  }

  /** Keeps the same breadth of battle in view on a tall screen. */
  fit(width: number, height: number): void {
    this.aspect = width / height;
    this.fov = this.aspect < 1 ? 74 : 50;
    this.updateProjectionMatrix();
  }

  follow(vessel: Vessel | undefined): void {
    this.followed = vessel;
    this.wantedDistance = vessel ? 16 + 2.8 * vessel.radius : this.overviewDistance;
  }

  /** Turns by angles in radians, and moves nearer for a `zoom` below 1. */
  nudge(left: number, up: number, zoom: number): void {
    this.takeOver();
    this.controls.rotateLeft(left);
    this.controls.rotateUp(up);
    this.controls.dollyIn(zoom);
  }

  /** The segment under a point of the screen, each coordinate from -1 to 1. */
  segmentAt(x: number, y: number): [Vec3, Vec3] {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2(x, y), this);
    return [raycaster.ray.origin.toArray(), raycaster.ray.at(SKY_RADIUS, new Vector3()).toArray()];
  }

  update(seconds: number, front: number, paused: boolean): void {
    const { target } = this.controls;
    if (front !== this.front) {
      this.front = front;
      if (!this.followed) this.follow(undefined);
    }
    const ease = 1 - Math.exp(-6 * seconds);
    const offset = this.position.clone().sub(target);
    if (this.followed || this.wantedDistance) target.lerp(this.followed?.position ?? CENTRE, ease);
    // From above, a followed ship is seldom hidden by its neighbours.
    if (this.followed && this.wantedDistance) offset.y += (0.65 * offset.length() - offset.y) * ease;
    if (this.wantedDistance) offset.setLength(offset.length() + (this.wantedDistance - offset.length()) * ease);
    this.position.addVectors(target, offset);
    this.controls.update(paused ? 0 : seconds);
    this.updateMatrixWorld();
  }

  private takeOver(): void {
    this.controls.autoRotate = false;
    this.wantedDistance = undefined;
  }
}

import { Frustum, LinearSRGBColorSpace, Matrix4, Scene, Sphere, Vector3, WebGPURenderer } from 'three/webgpu';
import type { Battle, BattleEvent } from '../simulation/battle.js';
import type { Model } from '../simulation/model.js';
import { NEUTRAL } from '../simulation/vessel.js';
import type { Vessel } from '../simulation/vessel.js';
import type { Batch } from './batch.js';
import { OrbitCamera } from './camera.js';
import { Effects } from './effects.js';
import { drawListedBolts } from './listed-bolts.js';
import { Overlays } from './overlays.js';
import { DUST, TEAM_COLOURS } from './palette.js';
import { createSky } from './sky.js';
import { solidBatch } from './solids.js';
import { pixelSize, Sprites } from './sprites.js';
import { SwarmPicture } from './swarm-picture.js';

const [point, streak, sphere, matrix] = [new Vector3(), new Vector3(), new Sphere(), new Matrix4()];

/** Draws a battle, and never changes it. */
export class View {
  readonly camera: OrbitCamera;
  readonly overlays = new Overlays();
  selected: Vessel | undefined;
  /** False without WebGL, and for good once the context or the device is lost. The battle goes on. */
  canDraw = false;
  onContextLost: (() => void) | undefined;
  private readonly scene = new Scene();
  private readonly effects: Effects;
  private readonly lights = new Sprites('glow');
  private readonly swarmPicture: SwarmPicture;
  private readonly solids = new Map<Model, Batch>();
  private readonly frustum = new Frustum();

  /** Without a device it draws with WebGL. */
  static async create(
    canvas: HTMLCanvasElement,
    battle: Battle,
    device: GPUDevice | undefined,
    fine: boolean,
  ): Promise<View> {
    const renderer = new WebGPURenderer({
      canvas,
      antialias: fine,
      alpha: false,
      ...(device ? { device } : { forceWebGL: true }),
    });
    renderer.outputColorSpace = LinearSRGBColorSpace;
    const view = new View(renderer, battle, fine);
    renderer.onDeviceLost = ({ api }) => {
      view.canDraw = false;
      // The page reports a lost WebGPU device itself.
      if (api === 'WebGL') view.onContextLost?.();
    };
    view.canDraw = await renderer.init().then(
      () => true,
      () => false,
    );
    if (view.canDraw) view.resize();
    return view;
  }

  private constructor(
    private readonly renderer: WebGPURenderer,
    private readonly battle: Battle,
    private readonly fine: boolean,
  ) {
    this.camera = new OrbitCamera(renderer.domElement, battle.front);
    this.effects = new Effects(fine ? 4000 : 800);
    this.swarmPicture = new SwarmPicture(renderer);
    this.scene.add(createSky(), this.swarmPicture, this.lights, this.effects, this.overlays);
    addEventListener('resize', () => this.canDraw && this.resize());
  }

  select(vessel: Vessel | undefined): void {
    if (vessel !== this.selected) this.camera.follow(vessel);
    this.selected = vessel;
  }

  /** @param dt - How far the battle has moved since the last call. */
  draw(events: BattleEvent[], dt: number): void {
    const { battle, camera } = this;
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem);
    const vessels = battle.vessels.filter(({ position, radius }) => this.sees(position, 1.5 * radius));
    for (const vessel of vessels) this.drawVessel(vessel);
    for (const { model, position, orientation, scale } of battle.asteroids) {
      if (!this.sees(position, 2 * scale)) continue;
      const batch = this.batchOf(model, true).putVector(position, scale).putVector(orientation, orientation.w);
      batch.putVector(DUST, 0).put(0.92, 0.82, 0.74, 0);
    }
    this.drawProjectiles();
    this.effects.show(events);
    this.effects.update(dt, vessels);
    this.overlays.show(events);
    this.overlays.update(dt, vessels, this.selected, camera.position);
    for (const batch of [this.lights, ...this.solids.values()]) batch.flush();
    this.renderer.render(this.scene, camera);
  }

  /** Frees what was made to draw a model. */
  forget(model: Model): void {
    this.solids.get(model)?.removeFromParent().geometry.dispose();
    this.solids.delete(model);
  }

  private sees(centre: Vector3, radius: number): boolean {
    return this.frustum.intersectsSphere(sphere.set(centre, radius));
  }

  private batchOf(model: Model, closed: boolean): Batch {
    let batch = this.solids.get(model);
    if (!batch) {
      this.solids.set(model, (batch = solidBatch(model, closed)));
      this.scene.add(batch);
    }
    return batch;
  }

  private drawVessel(vessel: Vessel): void {
    const { design, team, ship, position, orientation, pose } = vessel;
    const colour = TEAM_COLOURS[team];
    const flare = ship.shield > 0 ? 0.3 * Math.max(0, 1 - 4 * vessel.sinceHit) : 0;
    const scorch = team === NEUTRAL ? 1 : 0.55 + (0.45 * ship.hull) / vessel.fullHull;
    const batch = this.batchOf(design, team !== NEUTRAL)
      .putVector(position, 1)
      .putVector(orientation, orientation.w);
    batch.putVector(colour, flare).put(0.92 * scorch, 0.96 * scorch, scorch, vessel.works('Bridge') ? 1 : 0.15);
    if (!vessel.works('Engines')) return;
    for (const engine of design.engines) {
      point.fromArray(engine.position).applyMatrix4(pose);
      streak.set(0, 0, -engine.radius * (5 + 0.3 * design.speed)).applyQuaternion(orientation);
      this.lights.shine(point, 2.6 * engine.radius, colour, 1.1);
      this.lights.shine(point.addScaledVector(streak, -0.2), engine.radius, colour, 1.5, streak);
    }
  }

  private drawProjectiles(): void {
    const { swarm } = this.battle;
    const buffers = swarm.buffers();
    this.swarmPicture.show(buffers, swarm.count);
    if (!buffers) drawListedBolts(swarm, this.lights);
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    const [width, height] = [Math.max(1, clientWidth), Math.max(1, clientHeight)];
    const ratio = this.fine ? Math.min(2, devicePixelRatio) : Math.min(1, Math.sqrt(1e6 / (width * height)));
    this.renderer.setPixelRatio(ratio);
    this.renderer.setSize(width, height, false);
    this.camera.fit(width, height);
    pixelSize.value = (2 * Math.tan((this.camera.fov * Math.PI) / 360)) / (height * Math.min(1.5, ratio));
  }
}

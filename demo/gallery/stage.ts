// The three.js set-up that the examples share.
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGPURenderer } from 'three/webgpu';
import { openGpu } from '../gpu.js';
import { eachFrame, find, notify } from './page.js';

export interface Stage {
  /** For `createWorld`. Undefined without WebGPU, where three.js draws with WebGL. */
  device: GPUDevice | undefined;
  /** False where the CPU stands in for a GPU, or there is none. */
  isFast: boolean;
  renderer: WebGPURenderer;
  scene: Scene;
  camera: PerspectiveCamera;
  /** Lets the pointer turn the camera round `target`. */
  orbit: (from: [number, number, number], target: [number, number, number]) => OrbitControls;
  /** Calls `frame` with the seconds since the last, and then draws. */
  run: (frame: (dt: number) => Promise<void> | void) => void;
}

/** `shadowReach` is how far from the origin the sun casts shadows, if it does. */
export async function createStage(background: number, shadowReach = 0): Promise<Stage> {
  const gpu = await openGpu();
  const canvas = find<HTMLCanvasElement>('canvas');
  const isFast = gpu?.software === false;
  const renderer = new WebGPURenderer({
    canvas,
    antialias: true,
    ...(gpu ? { device: gpu.device } : { forceWebGL: true }),
  });
  renderer.onDeviceLost = () => notify('The GPU was lost. Reload the page to go on.');
  renderer.shadowMap.enabled = shadowReach > 0;
  await renderer.init();

  const sun = new DirectionalLight(0xfff1dc, 2.4);
  sun.position.set(0.5, 1, 0.35).setLength(2 * shadowReach || 1);
  sun.castShadow = shadowReach > 0;
  sun.shadow.normalBias = shadowReach / 200;
  sun.shadow.mapSize.setScalar(isFast ? 2048 : 1024);
  const [left, right] = [-shadowReach, shadowReach];
  Object.assign(sun.shadow.camera, { left, right, bottom: left, top: right, far: 4 * shadowReach });
  const scene = new Scene().add(sun, new HemisphereLight(0xcfe2ff, 0x4a4038, 1.5));
  scene.background = new Color(background);

  const camera = new PerspectiveCamera(50, 1, 0.1, 500);
  function resize(): void {
    renderer.setPixelRatio(isFast ? Math.min(devicePixelRatio, 2) : 1);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    // An upright phone keeps most of a wide screen's breadth.
    camera.zoom = Math.min(1, 0.2 + 0.8 * camera.aspect);
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', resize);
  resize();

  return {
    device: gpu?.device,
    isFast,
    renderer,
    scene,
    camera,
    orbit(from, target) {
      const controls = new OrbitControls(camera, canvas);
      camera.position.set(...from);
      controls.target.set(...target);
      controls.update();
      return controls;
    },
    run: (frame) =>
      eachFrame(async (dt) => {
        await frame(dt);
        renderer.render(scene, camera);
        // A software adapter would fall ever further behind.
        if (!isFast) await gpu?.device.queue.onSubmittedWorkDone();
      }),
  };
}

import { createWorld } from 'octohit';
import { findClashes, type Clash } from 'octohit/inspect';
import { addObject, type Binding } from 'octohit/three';
import { Box3, Mesh, MeshBasicMaterial, MeshLambertMaterial, Sphere, SphereGeometry, Vector3 } from 'three/webgpu';
import type { Object3D } from 'three/webgpu';
import { joinParts } from '../../import/parts.js';
import { readModel } from '../../import/read-model.js';
import { createPumpSkid } from '../models/pump-skid.js';
import { find, notify, onFile, show } from '../page.js';
import { createStage } from '../stage.js';

const ORDER = ['hard', 'duplicate', 'touching'];
const MOST_LISTED = 200;

const { device, scene, camera, orbit, run } = await createStage(0x1a2233);
const controls = orbit([1, 1, 1], [0, 0, 0]);
const world = await createWorld({ device });
const [list, tolerance] = [find('#clashes'), find<HTMLInputElement>('#tolerance')];
const paint = (color: number, opacity: number): MeshLambertMaterial =>
  new MeshLambertMaterial({ color, opacity, transparent: opacity < 1, depthWrite: opacity === 1, flatShading: true });
const [PLAIN, FAULTY, GHOST, ...PICKED] = [
  paint(0x8d9ab0, 1),
  paint(0xe0685a, 1),
  paint(0x8d9ab0, 0.12),
  paint(0xff8a3d, 0.7),
  paint(0x4cc2ff, 0.7),
];
const marker = new Mesh(
  new SphereGeometry(),
  new MeshBasicMaterial({ color: 0xff2d20, depthTest: false, transparent: true }),
);
marker.renderOrder = 1;
scene.add(marker);

let model: { root: Object3D; binding: Binding<Object3D>; bounds: Sphere } | undefined;
let flight: { target: Vector3; distance: number } | undefined;
let checks = 0;
controls.addEventListener('start', () => (flight = undefined));

async function open(root: Object3D): Promise<void> {
  const binding = addObject(world, root);
  if (binding.bodies.length === 0) throw new Error('it holds no triangles');
  model?.binding.remove();
  model?.root.removeFromParent();
  const bounds = new Box3().setFromObject(root).getBoundingSphere(new Sphere());
  model = { root, binding, bounds };
  scene.add(root);
  Object.assign(camera, { near: bounds.radius / 200, far: bounds.radius * 100 }).updateProjectionMatrix();
  controls.target.copy(bounds.center);
  camera.position.set(0.8, 1, 2.1).multiplyScalar(bounds.radius).add(bounds.center);
  // Files come in any unit, so start from a share of the size.
  tolerance.value = (bounds.radius / 5000).toPrecision(1);
  await check();
}

async function check(): Promise<void> {
  if (!model) return;
  const [{ root, binding, bounds }, turn] = [model, ++checks];
  notify('Looking for clashes…');
  const clashes = await findClashes(world, { tolerance: tolerance.valueAsNumber });
  if (turn !== checks) return;
  const partsOf = ({ bodyA, bodyB }: Clash): Object3D[] =>
    [bodyA, bodyB].flatMap((body) => binding.sourceOf(body)?.object ?? []);
  const repaint = (paintOf: (part: Object3D) => MeshLambertMaterial): void =>
    root.traverse((part) => part instanceof Mesh && (part.material = paintOf(part)));
  const faults = clashes.filter(({ kind }) => kind !== 'touching');
  const faulty = new Set(faults.flatMap(partsOf));
  repaint((part) => (faulty.has(part) ? FAULTY : PLAIN));
  [marker.visible, flight] = [false, undefined];

  clashes.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || b.depth - a.depth);
  list.replaceChildren();
  for (const clash of clashes.slice(0, MOST_LISTED)) {
    const [item, button, title] = ['li', 'button', 'b'].map((tag) => document.createElement(tag));
    title.textContent = clash.kind === 'hard' ? `hard, ${clash.depth.toPrecision(3)} deep` : clash.kind;
    button.append(
      title,
      partsOf(clash)
        .map(({ name }) => name || 'unnamed')
        .join(' · '),
    );
    button.dataset.kind = clash.kind;
    button.onclick = () => {
      for (const other of list.querySelectorAll('button')) other.ariaPressed = String(other === button);
      repaint((part) => PICKED[partsOf(clash).indexOf(part)] ?? GHOST);
      marker.visible = true;
      flight = { target: marker.position.fromArray(clash.point), distance: 0.8 * bounds.radius };
    };
    list.appendChild(item).append(button);
  }
  notify(clashes.length > MOST_LISTED ? `These are the worst ${MOST_LISTED} of ${clashes.length} pairs.` : '');
  show('backend', world.backend);
  show('parts', binding.bodies.length);
  show('clashes', faults.length);
  show('touching', clashes.length - faults.length);
}

tolerance.onchange = () => check().catch(({ message }: Error) => notify(`The ${message}.`));
onFile(async (file) => open(joinParts(await readModel(file))));
await open(createPumpSkid());

run((dt) => {
  if (flight) {
    const away = camera.position.clone().sub(controls.target);
    const share = 1 - Math.exp(-5 * dt);
    controls.target.lerp(flight.target, share);
    camera.position.copy(away.lerp(away.clone().setLength(flight.distance), share)).add(controls.target);
  }
  controls.update();
  marker.scale.setScalar(camera.position.distanceTo(marker.position) / 120);
});

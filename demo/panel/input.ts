import type { Game } from '../game.js';
import { element } from './dom.js';

const TURN = 0.08;
/** A pointer that moves farther than this many pixels was orbiting, not picking. */
const CLICK_SLOP = 6;

/** Keys that press a button, by its id. */
const BUTTON_KEYS = new Map(
  Object.entries({
    p: 'pause',
    ' ': 'pause',
    '.': 'step',
    g: 'gpu',
    c: 'cpu',
    r: 'ramp',
    v: 'check',
    o: 'open',
    n: 'next-ship',
    escape: 'close-ship',
    1: 'spheres',
    2: 'octree',
    3: 'normals',
    4: 'curves',
  }),
);

const CAMERA_KEYS = new Map<string, [left: number, up: number, zoom: number]>([
  ['arrowleft', [TURN, 0, 1]],
  ['arrowright', [-TURN, 0, 1]],
  ['arrowup', [0, TURN, 1]],
  ['arrowdown', [0, -TURN, 1]],
  ['+', [0, 0, 0.9]],
  ['=', [0, 0, 0.9]],
  ['-', [0, 0, 1.1]],
]);

/** Picking with the pointer, and the keyboard. */
export function listenToInput(canvas: HTMLCanvasElement, { battle, view }: Game): void {
  let pressed = { x: 0, y: 0 };
  canvas.addEventListener('pointerdown', ({ x, y }) => (pressed = { x, y }));
  canvas.addEventListener('click', ({ x, y }) => {
    if (Math.hypot(x - pressed.x, y - pressed.y) > CLICK_SLOP) return;
    view.select(
      battle.pick(...view.camera.segmentAt((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight)),
    );
  });

  const next = element('next-ship', HTMLButtonElement);
  next.onclick = () => {
    const { vessels } = battle;
    view.select(vessels[(vessels.findIndex((vessel) => vessel === view.selected) + 1) % vessels.length]);
  };

  // A clicked button would keep the focus, and with it the space bar. One that was reached with Tab should.
  addEventListener('mouseup', () => {
    if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });

  addEventListener('keydown', (event) => {
    const { target, ctrlKey, metaKey, altKey } = event;
    const key = event.key.toLowerCase();
    // A focused slider keeps its arrows, and a focused button its space bar.
    const isTaken =
      target instanceof HTMLInputElement ? key.startsWith('arrow') : key === ' ' && target instanceof HTMLButtonElement;
    if (ctrlKey || metaKey || altKey || isTaken) return;
    const [id, move] = [BUTTON_KEYS.get(key), CAMERA_KEYS.get(key)];
    if (id) element(id, HTMLButtonElement).click();
    if (move) view.camera.nudge(...move);
    if (id ?? move) event.preventDefault();
  });
}

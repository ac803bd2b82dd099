// Keys, buttons and dragging, for a camera that walks.
import { Euler, MathUtils, Vector3 } from 'three/webgpu';
import type { Camera } from 'three/webgpu';
import { find } from './page.js';

const RADIANS_A_PIXEL = 0.005;

export interface FirstPerson {
  /** The level way that the player asks to go, at most 1 long. */
  heading: () => Vector3;
  /** Whether a jump has been asked for since the last call. */
  takeJump: () => boolean;
}

export function createControls(camera: Camera, onThrow: () => void): FirstPerson {
  const held = new Set<string>();
  const look = new Euler(0, 0, 0, 'YXZ');
  let wantsJump = false;

  addEventListener('keydown', (event) => {
    held.add(event.code);
    if (event.code === 'KeyG' && !event.repeat) onThrow();
    if (event.code !== 'Space') return;
    // Or it would press the button that has the focus too.
    event.preventDefault();
    wantsJump = true;
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  const forward = find('#forward');
  forward.onpointerdown = () => held.add('button');
  forward.onpointerup = forward.onpointerleave = () => held.delete('button');
  find('#jump').onclick = () => (wantsJump = true);
  find('#throw').onclick = onThrow;
  find('canvas').onpointermove = ({ buttons, movementX, movementY }) => {
    if (buttons === 0) return;
    look.y -= RADIANS_A_PIXEL * movementX;
    look.x = MathUtils.clamp(look.x - RADIANS_A_PIXEL * movementY, -1.5, 1.5);
    camera.quaternion.setFromEuler(look);
  };

  const any = (...codes: string[]): number => +codes.some((code) => held.has(code));
  return {
    heading: () =>
      new Vector3(
        any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft'),
        0,
        any('KeyS', 'ArrowDown') - any('KeyW', 'ArrowUp', 'button'),
      )
        .normalize()
        .applyEuler(new Euler(0, look.y, 0)),
    takeJump() {
      const wanted = wantsJump;
      wantsJump = false;
      return wanted;
    },
  };
}

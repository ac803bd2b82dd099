// The hook in docs/picking.md, behind react-three-fiber's own pointer events.
import { act, createRoot, events, extend } from '@react-three/fiber';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createWorld } from 'octohit';
import { createElement as h, StrictMode } from 'react';
import type * as Three from 'three';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { writeExamples } from '../../support/doc-examples.js';

// The copy that react-three-fiber loads in Node.
const THREE: typeof Three = createRequire(import.meta.url)('three');
extend(THREE);
vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
const folder = writeExamples('docs/picking.md');
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.restoreAllMocks());
const { usePicking } = await import(join(folder, 'use-picking.ts'));

const SIZE = 100;
const ball = (name: string, position: number[], props = {}) =>
  h('mesh', { key: name, name, position, ...props }, h('sphereGeometry', { args: [1, 12, 8] }));

/** A canvas that logs its events: through the hook if there is a world, and otherwise as react-three-fiber does alone. */
async function mount(world?) {
  const canvas = new EventTarget();
  const root = createRoot(canvas);
  const gl = { render() {}, setSize() {}, setPixelRatio() {}, domElement: canvas };
  await root.configure({
    gl,
    events,
    frameloop: 'never',
    size: { width: SIZE, height: SIZE, top: 0, left: 0 },
    dpr: 1,
  });
  const log = [];
  const note = (type: string) => (event) => {
    const numbers = [event.distance, ...event.point, ...event.uv].map((value) => value.toFixed(6));
    log.push([type, event.eventObject.name, event.object.name, event.faceIndex, ...numbers].join(' '));
  };
  const handlers = { onClick: note('click'), onPointerOver: note('over'), onPointerOut: note('out') };
  const Picked = ({ children }) => h('group', { name: 'group', ref: usePicking(world), ...handlers }, children);
  const Plain = ({ children }) => h('group', { name: 'group', ...handlers }, children);
  const send = (type: string, offsetX: number, offsetY: number) =>
    canvas.dispatchEvent(Object.assign(new Event(type), { offsetX, offsetY, pointerId: 1 }));
  return {
    note,
    async show(children) {
      let store;
      await act(
        async () => (store = root.render(children && h(StrictMode, null, h(world ? Picked : Plain, null, children)))),
      );
      const { advance, scene, camera } = store.getState();
      advance(0);
      // As a renderer would.
      for (const object of [scene, camera]) object.updateMatrixWorld();
    },
    /** Moves across the canvas, clicking as it goes. */
    sweep() {
      for (let x = 1.3; x < SIZE; x += 4)
        for (const type of ['pointermove', 'pointerdown', 'click']) send(type, x, 47.7);
      return log.splice(0);
    },
  };
}

test('events are the same as without the hook while meshes come, move and go, and three tests no triangle', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const [ours, theirs] = [await mount(world), await mount()];
  const byThree = vi.spyOn(THREE.Mesh.prototype, 'raycast');
  const frames = [
    [ball('near', [0, 0, 0]), ball('far', [0.5, 0, -3])],
    [ball('near', [-2, 0, 0]), ball('far', [0.5, 0, -3]), ball('new', [2, 0, 0])],
    [ball('new', [2, 0.5, 0])],
  ];
  for (const children of frames) {
    for (const canvas of [ours, theirs]) await canvas.show(children);
    const expected = theirs.sweep();
    expect(new Set(expected.map((line) => line.split(' ')[2])).size).toBe(children.length);
    expect(byThree).toHaveBeenCalled();
    byThree.mockClear();
    expect(ours.sweep()).toEqual(expected);
    expect(byThree.mock.contexts.filter(({ name }) => name)).toEqual([]);
  }
  await ours.show(null);
  expect(world.immediate.findClosestPoints({ points: [0, 0, 0] }).count).toBe(0);
});

test("a child's own handler is called once, and the event bubbles to the group", async () => {
  const [ours, theirs] = [await mount(await createWorld({ backend: 'cpu' })), await mount()];
  for (const canvas of [ours, theirs]) await canvas.show([ball('own', [0, 0, 0], { onClick: canvas.note('click') })]);
  const expected = theirs.sweep();
  expect(expected).toContainEqual(expect.stringMatching(/^click own own/));
  expect(ours.sweep()).toEqual(expected);
});

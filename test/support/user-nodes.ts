// three.js's WebGPURenderer without a page, and a compute node and a material that put all four queries to every question.
import type { HitNodes, SceneNodes } from 'octohit/tsl';
import { array, float, Fn, instancedArray, instanceIndex, screenCoordinate, uint, vec4 } from 'three/tsl';
import { FloatType, NodeMaterial, QuadMesh, RenderTarget, WebGPURenderer, type Node } from 'three/webgpu';
import type { Point } from './random.js';
import type { Answer, Question, ShaderHit, Stage } from './user-shaders.js';

const ROWS = 9;
/** three.js reads a texture back with its rows padded to 256 bytes, which is this many texels. */
const STRIDE = 16;

/** Not yet initialised. */
export function createRenderer(device: GPUDevice, forceWebGL = false): WebGPURenderer {
  const canvas = { width: 1, height: 1, style: {}, addEventListener() {}, removeEventListener() {} };
  return new WebGPURenderer({ device, forceWebGL, canvas: canvas as unknown as HTMLCanvasElement });
}

/** Lets an initialised renderer run in Node, which has no animation frames. */
export function withoutFrames(renderer: WebGPURenderer): WebGPURenderer {
  const { _animation } = renderer as unknown as { _animation: { setContext(context: unknown): void } };
  _animation.setContext({ requestAnimationFrame: () => 0, cancelAnimationFrame() {} });
  return renderer;
}

export async function readTarget(renderer: WebGPURenderer, height: number, draw: () => void): Promise<Float32Array> {
  const target = new RenderTarget(STRIDE, height, { type: FloatType, depthBuffer: false });
  renderer.setRenderTarget(target);
  draw();
  const texels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, STRIDE, height);
  target.dispose();
  return texels as Float32Array;
}

/** Returns a function that asks, always with the same shader. */
export function userNodes(renderer: WebGPURenderer, nodes: SceneNodes, stage: Stage, questions: Question[]) {
  const { length } = questions;
  const ends = questions.flatMap(({ start, end, radius, maxDistance }) => [...start, radius, ...end, maxDistance]);
  const segments = instancedArray(Float32Array.from(ends), 'vec4');
  const filters = instancedArray(Uint32Array.from(questions.flatMap(({ mask, ignore }) => [mask, ignore])), 'uvec2');

  function rowsOf(i: Node<'uint'>) {
    const [start, end] = [segments.element(i.mul(2)), segments.element(i.mul(2).add(1))];
    const filter = { mask: filters.element(i).x, ignore: filters.element(i).y };
    const near = nodes.closestPoint(start.xyz, { ...filter, maxDistance: end.w });
    const segment = nodes.cast(start.xyz, end.xyz, filter);
    // A sphere's cast is by far the slowest to compile, so it is left out where no question has a radius.
    const hasSpheres = questions.some(({ radius }) => radius > 0);
    const hits = [segment, hasSpheres ? nodes.castSphere(start.xyz, end.xyz, start.w, filter) : segment];
    const rowsOfHit = ({ point, fraction, normal, body, localPoint, triangle }: HitNodes) => [
      vec4(point, fraction),
      vec4(normal, float(body)),
      vec4(localPoint, float(triangle)),
    ];
    const flags = [nodes.isBlocked(start.xyz, end.xyz, filter), segment.found, near.found];
    return [
      ...hits.flatMap(rowsOfHit),
      vec4(near.point, near.distance),
      vec4(near.faceNormal, float(near.body)),
      vec4(float(near.triangle), ...flags.map((flag) => float(flag))),
    ];
  }

  function computing() {
    const output = instancedArray(STRIDE * length, 'vec4');
    const kernel = Fn(() => {
      rowsOf(instanceIndex).forEach((row, at) => output.element(instanceIndex.mul(STRIDE).add(at)).assign(row));
    })().compute(length);
    return async () => {
      renderer.compute(kernel);
      return new Float32Array(await renderer.getArrayBufferAsync(output.value));
    };
  }

  function drawing() {
    // Outside any Fn, as materials are usually written.
    const fragmentNode = array(rowsOf(uint(screenCoordinate.y))).element(uint(screenCoordinate.x).min(ROWS - 1));
    const quad = new QuadMesh(Object.assign(new NodeMaterial(), { fragmentNode }));
    return () => readTarget(renderer, length, () => quad.render(renderer));
  }

  const run = stage === 'compute' ? computing() : drawing();
  return async (): Promise<(Answer & { found: boolean[] })[]> => {
    const numbers = await run();
    return questions.map((_, i) => {
      const row = (at: number) => [...numbers.subarray(4 * (STRIDE * i + at), 4 * (STRIDE * i + at + 1))];
      const split = (at: number) => [row(at).slice(0, 3) as Point, row(at)[3]] as const;
      const hitAt = (at: number): ShaderHit => {
        const [[point, fraction], [normal, body], [localPoint, triangle]] = [at, at + 1, at + 2].map(split);
        return { point, fraction, normal, body, localPoint, triangle };
      };
      const [[point, distance], [faceNormal, body]] = [6, 7].map(split);
      const [triangle, isBlocked, ...found] = row(8);
      const nearest = { point, distance, faceNormal, body, triangle };
      return { segment: hitAt(0), sphere: hitAt(3), nearest, isBlocked: !!isBlocked, found: found.map(Boolean) };
    });
  };
}

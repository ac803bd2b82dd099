import { Var, wgslFn } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import type { World } from '../../world/types.js';
import { callersDevice, WorldCopy } from '../wgsl/world-copy.js';
import { readFilter, readMaxDistance, readPosition, readRadius } from './arguments.js';
import { Bindings } from './bindings.js';
import { LibraryNode } from './library.js';
import { backendOf } from './renderer.js';
import { hitNodes, nearestNodes } from './results.js';
import type { SceneNodes } from './types.js';

const NEED = "createSceneNodes needs a world that runs on the renderer's device";
const CURE = 'make it with createWorld({ device: await deviceOf(renderer) })';

/**
 * A world's queries as three.js nodes, for compute and for materials. The renderer must be initialised, and the world
 * must run on its device: see `deviceOf`. The nodes see the world as it is now, until their `update`.
 */
export function createSceneNodes(world: World, renderer: WebGPURenderer): SceneNodes {
  const { device } = backendOf(renderer);
  if (callersDevice(world, NEED, CURE) !== device) throw new Error(`${NEED}, but this one runs on another: ${CURE}`);
  const copy = new WorldCopy(world, device);
  const bindings = new Bindings(renderer, () => copy.checkAlive());
  const library = new LibraryNode(bindings);

  /** TSL calls only functions that it has parsed, so each of the library's gets one that passes the call on. */
  function query(name: string, inputs: string, result: string): (...values: Node[]) => Node {
    const parameters = `${inputs}, mask: u32, ignore: u32`;
    const body = `return ${name}(${parameters.replace(/: \w+/g, '')});`;
    const call = wgslFn<Node[]>(library.own(`fn ${name}Node(${parameters}) -> ${result} { ${body} }`), [library]);
    return (...values) => {
      copy.checkAlive();
      // In a variable, the query runs once and where it is written, before any later assignment to its inputs.
      return Var(call(...values));
    };
  }
  const cast = query('octohitCast', 'start: vec3f, end: vec3f', 'OctohitHit');
  const castSphere = query('octohitCastSphere', 'start: vec3f, end: vec3f, radius: f32', 'OctohitHit');
  const isBlocked = query('octohitIsBlocked', 'start: vec3f, end: vec3f', 'bool');
  const closestPoint = query('octohitClosestPoint', 'point: vec3f, maxDistance: f32', 'OctohitNearest');
  const readEnds = (start: Node, end: Node): Node[] => [readPosition('start', start), readPosition('end', end)];

  const nodes: SceneNodes = {
    cast: (start, end, filter = {}) => hitNodes(cast(...readEnds(start, end), ...readFilter(filter))),
    castSphere: (start, end, radius, filter = {}) =>
      hitNodes(castSphere(...readEnds(start, end), readRadius(radius), ...readFilter(filter))),
    isBlocked: (start, end, filter = {}) => isBlocked(...readEnds(start, end), ...readFilter(filter)) as Node<'bool'>,
    closestPoint: (point, options = {}) =>
      nearestNodes(closestPoint(readPosition('point', point), readMaxDistance(options), ...readFilter(options))),
    update: () => bindings.show(copy.update()),
    destroy: () => copy.end('the scene nodes have been destroyed'),
  };
  try {
    nodes.update();
  } catch (error) {
    nodes.destroy();
    throw error;
  }
  return nodes;
}

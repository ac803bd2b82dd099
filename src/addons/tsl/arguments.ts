// The caller's arguments as nodes. A plain number is checked as in the world's own queries.

import { float, uint } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { ALL_LAYERS, checkObject, readBits, readDistance, readId, readLength } from '../../base/checks.js';
import { describe } from '../../base/describe.js';
import type { ClosestPointNodeOptions, NodeFilter } from './types.js';

/** WGSL has no infinity. */
const EVERYWHERE = 1e30;

function isNode(value: unknown): value is Node {
  return (value as Partial<Node> | null | undefined)?.isNode === true;
}

export function readPosition(name: string, value: unknown): Node {
  if (isNode(value)) return value;
  throw new TypeError(`${name} is ${describe(value)}, but must be a node, such as vec3(x, y, z) or uniform(vector)`);
}

export function readRadius(radius: unknown): Node {
  return isNode(radius) ? radius : float(readLength('radius', radius));
}

export function readMaxDistance(options: ClosestPointNodeOptions): Node {
  checkObject('options', options);
  const { maxDistance = EVERYWHERE } = options;
  return isNode(maxDistance) ? maxDistance : float(Math.min(readDistance('maxDistance', maxDistance), EVERYWHERE));
}

export function readFilter(filter: NodeFilter): [mask: Node, ignore: Node] {
  checkObject('filter', filter);
  // A node has neither field, so a radius or a mask in this place would be dropped in silence.
  if (isNode(filter)) throw new TypeError('the last argument is a node, but must be an object such as { mask }');
  const { mask = ALL_LAYERS, ignore = 0 } = filter;
  return [isNode(mask) ? mask : uint(readBits('mask', mask)), isNode(ignore) ? ignore : uint(readId('ignore', ignore))];
}

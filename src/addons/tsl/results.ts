import { uint } from 'three/tsl';
import { Node, type NodeBuilder } from 'three/webgpu';
import type { HitNodes, NearestNodes } from './types.js';

/** A member of a struct that the library declares. TSL's own `get` knows only those that TSL declares. */
class MemberNode extends Node {
  constructor(
    private readonly record: Node,
    private readonly member: string,
    type: string,
  ) {
    super(type);
  }

  override generate(builder: NodeBuilder): string {
    return `${this.record.build(builder) as string}.${this.member}`;
  }
}

function memberOf<Type extends string>(record: Node, name: string, type: Type): Node<Type> {
  return new MemberNode(record, name, type) as unknown as Node<Type>;
}

function sharedMembers(record: Node): Pick<HitNodes, 'found' | 'point' | 'body' | 'triangle'> {
  const body = memberOf(record, 'body', 'uint');
  return {
    found: body.notEqual(uint(0)),
    point: memberOf(record, 'point', 'vec3'),
    body,
    triangle: memberOf(record, 'triangle', 'uint'),
  };
}

export function hitNodes(hit: Node): HitNodes {
  return {
    ...sharedMembers(hit),
    fraction: memberOf(hit, 'fraction', 'float'),
    normal: memberOf(hit, 'normal', 'vec3'),
    localPoint: memberOf(hit, 'localPoint', 'vec3'),
  };
}

export function nearestNodes(nearest: Node): NearestNodes {
  return {
    ...sharedMembers(nearest),
    distance: memberOf(nearest, 'distance', 'float'),
    faceNormal: memberOf(nearest, 'faceNormal', 'vec3'),
  };
}

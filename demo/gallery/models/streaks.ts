import { cameraPosition, mix, positionGeometry, uv } from 'three/tsl';
import { Mesh, MeshBasicNodeMaterial, PlaneGeometry, type Node } from 'three/webgpu';

/** Thin strips that face the camera, each bright at its head and fading toward its tail. */
export function createStreaks(count: number, head: Node<'vec3'>, tail: Node<'vec3'>, opacity: Node<'float'>): Mesh {
  const material = new MeshBasicNodeMaterial({ color: 0xdcecff, transparent: true, depthWrite: false });
  const toCamera = cameraPosition.sub(head);
  // About as many pixels wide at any distance.
  const across = head.sub(tail).cross(toCamera).normalize().mul(toCamera.length()).mul(0.0019);
  material.positionNode = mix(tail, head, uv().y).add(across.mul(positionGeometry.x));
  material.opacityNode = opacity.toVarying().mul(uv().y);
  return Object.assign(new Mesh(new PlaneGeometry(), material), { count, frustumCulled: false });
}

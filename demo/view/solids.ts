import {
  attribute,
  cameraPosition,
  cameraProjectionMatrix,
  cameraViewMatrix,
  mix,
  normalGeometry,
  positionGeometry,
  smoothstep,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  AdditiveBlending,
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  NodeMaterial,
  RingGeometry,
} from 'three/webgpu';
import type { Node } from 'three/webgpu';
import type { Model } from '../simulation/model.js';
import { Batch, instance } from './batch.js';
import { HAZE, SUN } from './palette.js';

/** Position and scale; a quaternion; a colour and how bright it flares; a colour and brightness for the lights. */
const [place, quaternion, tint, surface] = instance;

const rotate = (vector: Node<'vec3'>): Node<'vec3'> =>
  vector.add(quaternion.xyz.cross(quaternion.xyz.cross(vector).add(vector.mul(quaternion.w))).mul(2));
const toWorld = (point: Node<'vec3'>): Node<'vec3'> => rotate(point).mul(place.w).add(place.xyz);
const project = (point: Node<'vec3'>): Node<'vec4'> => cameraProjectionMatrix.mul(cameraViewMatrix.mul(vec4(point, 1)));

/** Faces are flat, so all lighting is done per vertex. That keeps a software adapter moving. */
function solidMaterial(): NodeMaterial {
  const paint = attribute('paint', 'vec3');
  const point = toWorld(positionGeometry);
  const toEye = cameraPosition.sub(point);
  const outward = rotate(normalGeometry);
  // A dropped model may be wound either way.
  const normal = outward.mul(outward.dot(toEye).sign());
  const rim = normal.dot(toEye.normalize()).oneMinus().clamp().pow3();
  const sunlight = vec3(1, 0.93, 0.82).mul(normal.dot(vec3(SUN)).max(0).mul(0.95));
  const skylight = mix(vec3(0.1, 0.09, 0.16), vec3(0.16, 0.22, 0.33), normal.y.mul(0.5).add(0.5));
  const albedo = mix(surface.xyz, tint.xyz, paint.y).mul(paint.x);
  const lit = albedo.mul(sunlight.add(skylight)).add(vec3(0.08, 0.13, 0.22).mul(rim));
  const lights = mix(tint.xyz, vec3(1), 0.55).mul(surface.w);
  const colour = mix(lit, lights, paint.z).add(tint.xyz.mul(tint.w).mul(rim.mul(0.9).add(0.1)));
  const haze = toEye.length().div(-520).exp().oneMinus().mul(0.85);

  const material = new NodeMaterial();
  material.vertexNode = project(point);
  material.fragmentNode = vec4(varying(mix(colour, vec3(HAZE), haze)), 1);
  return material;
}

const closedMaterial = solidMaterial();
const openMaterial = Object.assign(solidMaterial(), { side: DoubleSide });

export function solidBatch({ positions, paint }: Model, closed: boolean): Batch {
  const shape = new BufferGeometry();
  shape.setAttribute('position', new BufferAttribute(positions, 3));
  shape.setAttribute('paint', new BufferAttribute(paint, 3));
  shape.computeVertexNormals();
  return new Batch(shape, closed ? closedMaterial : openMaterial, 4);
}

/** A domed patch of honeycomb that faces +z, with a ripple running outward. Its `tint.w` is its age, from 0 to 1. */
export function shieldBatch(): Batch {
  const flat = varying(positionGeometry.xy);
  const light = varying(tint);
  const cell = vec2(1, Math.sqrt(3));
  const grid = flat.mul(4).add(cell.mul(8));
  const [a, b] = [grid, grid.add(cell.mul(0.5))].map((point) => point.mod(cell).sub(cell.mul(0.5)).abs());
  const [toA, toB] = [a, b].map((point) => point.x.max(point.dot(cell.mul(0.5))));
  const walls = smoothstep(0.38, 0.5, toA.min(toB));
  const edge = flat.length().oneMinus().max(0);
  const ripple = flat.length().sub(light.w).abs().mul(-3).add(1).max(0);
  const brightness = walls.mul(ripple.add(0.25)).mul(2).add(edge.mul(0.7)).mul(edge.sqrt()).mul(light.w.oneMinus());

  const material = new NodeMaterial();
  material.vertexNode = project(toWorld(vec3(positionGeometry.xy, positionGeometry.xy.lengthSq().mul(-0.3))));
  material.fragmentNode = vec4(light.xyz, brightness.min(1));
  Object.assign(material, { transparent: true, blending: AdditiveBlending, depthWrite: false });
  Object.assign(material, { side: DoubleSide, forceSinglePass: true });
  return new Batch(new RingGeometry(0, 1, 12, 3), material, 3);
}

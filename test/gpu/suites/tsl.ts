// octohit/tsl, in three.js's own WebGPURenderer.
import { buildMesh, NO_BODY } from 'octohit';
import { createSceneNodes, deviceOf } from 'octohit/tsl';
import { float, Fn, instancedArray, positionLocal, positionWorld, uniform, vec3, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { Random } from '../../support/random.js';
import { ORIGIN, randomBodies } from '../../support/reference-body.js';
import { randomCasts, randomShield } from '../../support/reference-casts.js';
import { expectClose, place } from '../../support/scenes.js';
import { expectCastToAgree, expectNearestToAgree, inFloat32 } from '../../support/shader-agreement.js';
import { box, plate } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { createRenderer, readTarget, userNodes, withoutFrames } from '../../support/user-nodes.js';
import { STAGES } from '../../support/user-shaders.js';
import { expect, expectRejection, test, type TestContext } from '../harness/index.js';

const HEAVY = { heavy: true };

async function setUp(t: TestContext) {
  const renderer = createRenderer(await t.device());
  const device = await deviceOf(renderer);
  const [errors, shaders, buffers]: string[][] = [[], [], []];
  renderer.onError = ({ message }) => errors.push(message);
  const [createShaderModule, createBuffer] = [device.createShaderModule.bind(device), device.createBuffer.bind(device)];
  device.createShaderModule = (descriptor) => (shaders.push(descriptor.code), createShaderModule(descriptor));
  device.createBuffer = (descriptor) => (buffers.push(descriptor.label), createBuffer(descriptor));
  const world = await t.world('gpu', { device });
  const triangleBuffers = () => buffers.filter((label) => label === 'octohit triangles').length;
  return { renderer: withoutFrames(renderer), device, world, errors, shaders, triangleBuffers };
}

/** Far from every question, and too large for the buffers of a small world. */
const BULK = { shape: plate(1, 60), transform: translation(0, 0, -6), layers: 0 };

for (const stage of STAGES) {
  test(
    `${stage} nodes agree with castSegments and findClosestPoints as the world grows and shrinks`,
    async (t) => {
      const { renderer, world, errors, shaders, triangleBuffers } = await setUp(t);
      const random = new Random(93);
      const bodies = randomBodies(random, { count: 14, reach: 1.5, options: () => randomShield(random) });
      const ids = ORIGIN.populate(world, bodies);
      const questions = randomCasts(random, 200, 2.5, bodies.length).map(({ start, end, radius, mask, ignore }) => ({
        start: inFloat32(start),
        end: inFloat32(end),
        radius: stage === 'compute' ? Math.fround(radius) : 0,
        maxDistance: random.pick([0.125, 0.5, 100]),
        mask,
        ignore: ids[ignore] ?? NO_BODY,
      }));
      const nodes = createSceneNodes(world, renderer);
      const ask = userNodes(renderer, nodes, stage, questions);

      async function expectToAgree(when: string) {
        const answers = await ask();
        expect(errors).to.eql([]);
        const agreed = [0, 0, 0];
        answers.forEach((answer, i) => {
          const { segment, sphere, nearest, isBlocked, found } = answer;
          const [question, label] = [questions[i], `${when}, question ${i}`];
          agreed[0] += +expectCastToAgree(world, bodies, { ...question, radius: 0 }, segment, label);
          agreed[1] += +expectCastToAgree(world, bodies, question, sphere, label);
          agreed[2] += +expectNearestToAgree(world, bodies, question, answer, label);
          expect([isBlocked, ...found], label).to.eql([segment, segment, nearest].map(({ body }) => body !== NO_BODY));
        });
        for (const count of agreed) expect(count, when).to.be.within(30, 180);
      }

      await expectToAgree('at first');
      const bulk = place(world, BULK);
      world.removeBody(ids[0]);
      nodes.update();
      await expectToAgree('grown');
      world.removeBody(bulk);
      world.removeBody(ids[1]);
      nodes.update();
      await expectToAgree('shrunk');
      expect(triangleBuffers(), 'each change replaced the buffers').to.equal(3);

      const own = shaders.filter((code) => /CastNode/.test(code));
      expect(own.length, 'shaders built').to.equal(1);
      for (const query of ['Cast', 'IsBlocked', 'ClosestPoint', ...(stage === 'compute' ? ['CastSphere'] : [])]) {
        expect(own[0].match(new RegExp(`= octohit\\d+${query}Node\\(`, 'g')), `calls of ${query}`).to.have.length(1);
      }
    },
    HEAVY,
  );
}

test(
  'one shader sees two worlds, a deformed body, and filters given as numbers',
  async (t) => {
    const { renderer, device, world, errors } = await setUp(t);
    const other = await t.world('gpu', { device });
    const floor = plate(4, 2);
    const sheet = world.addBody(buildMesh(floor, { deformable: true }), { layers: 2 });
    const [a, b] = [world, other].map((each) => createSceneNodes(each, renderer));
    const lid = place(other, { shape: floor, transform: translation(0, 0, 5) });
    const heightIn = Fn(([start]: [THREE.Node<'vec3'>]) => b.closestPoint(start, { ignore: lid }).point.z, {
      start: 'vec3',
      return: 'float',
    });
    const output = instancedArray(1, 'vec4');
    const kernel = Fn(() => {
      const start = vec3(0, 1, 9).toVar();
      const hit = a.cast(start, vec3(0, 1, -9), { mask: ~1 });
      const height = heightIn(start).toVar();
      // The cast has been made by now, though none of its fields has been read.
      start.assign(vec3(0, 1, -5));
      output.element(0).assign(vec4(hit.point.z, height, start.z, 0));
    })().compute(1);
    async function expectHeights(...heights: number[]) {
      renderer.compute(kernel);
      const [first, second] = new Float32Array(await renderer.getArrayBufferAsync(output.value));
      expect(errors).to.eql([]);
      expectClose([first, second], heights, 1e-4);
    }

    await expectHeights(0, 9);
    world.setVertices(
      sheet,
      Array.from(floor.positions, (value, i) => (i % 3 === 2 ? 2 + floor.positions[i - 1] / 2 : value)),
    );
    place(world, { shape: floor, transform: translation(0, 0, 7), layers: 1 });
    place(other, { shape: floor, transform: translation(0, 0, -3) });
    b.update();
    await expectHeights(0, -3);
    a.update();
    await expectHeights(2.5, -3);
  },
  HEAVY,
);

function lookDown() {
  const camera = new THREE.OrthographicCamera(-8, 8, 0.5, -0.5, 0, 10);
  camera.position.z = 1;
  return camera;
}
const litTexels = (texels: Float32Array) =>
  texels
    .filter((_, i) => i % 4 === 0)
    .map((red) => +(red > 0.01))
    .join('');

test(
  "a light's shadowNode follows the world on a material with no nodes of its own",
  async (t) => {
    const { renderer, world, errors, triangleBuffers } = await setUp(t);
    const roof = place(world, { shape: box(2, 2, 0.1), transform: translation(-4, 0, 3) });
    const nodes = createSceneNodes(world, renderer);
    const sun = new THREE.DirectionalLight();
    sun.position.set(0, 0, 1);
    sun.castShadow = renderer.shadowMap.enabled = true;
    sun.shadow.shadowNode = float(nodes.isBlocked(positionWorld, positionWorld.add(vec3(0, 0, 9))).not());
    const ground = new THREE.Mesh(new THREE.PlaneGeometry(16, 1), new THREE.MeshLambertMaterial());
    ground.receiveShadow = true;
    const [scene, camera] = [new THREE.Scene().add(sun, ground), lookDown()];
    // One target throughout, since three.js binds everything afresh for a new one.
    const target = new THREE.RenderTarget(16, 1, { type: THREE.FloatType });
    renderer.setRenderTarget(target);
    async function draw() {
      for (let frame = 0; frame < 3; frame++) renderer.render(scene, camera);
      return litTexels((await renderer.readRenderTargetPixelsAsync(target, 0, 0, 16, 1)) as Float32Array);
    }

    expect(await draw()).to.equal('1100001111111111');
    world.setTransform(roof, translation(5, 0, 3));
    place(world, BULK);
    nodes.update();
    expect([await draw(), triangleBuffers(), errors]).to.eql(['1111111111100001', 2, []]);
  },
  HEAVY,
);

test(
  'a material asks in both its stages',
  async (t) => {
    const { renderer, world, errors } = await setUp(t);
    place(world, { shape: box(2, 2, 0.1), transform: translation(-4, 0, 3) });
    const nodes = createSceneNodes(world, renderer);
    const material = new THREE.MeshBasicNodeMaterial();
    const isCovered = (at: THREE.Node<'vec3'>) => float(nodes.isBlocked(at, at.add(vec3(0, 0, 9))));
    // The covered end of the strip moves from -5 to -3.
    material.positionNode = positionLocal.add(vec3(isCovered(positionLocal).mul(2), 0, 0));
    material.colorNode = vec3(isCovered(positionWorld));
    const strip = new THREE.Mesh(new THREE.PlaneGeometry(10, 1), material);
    const texels = await readTarget(renderer, 1, () => renderer.render(new THREE.Scene().add(strip), lookDown()));
    expect([litTexels(texels), errors]).to.eql(['0000010000000000', []]);
  },
  HEAVY,
);

test(
  'each mistake has its own error',
  async (t) => {
    const { renderer, device, world } = await setUp(t);
    const onWorld = (each: typeof world) => () => createSceneNodes(each, renderer);
    const onRenderer = (each: unknown) => () => createSceneNodes(world, each as THREE.WebGPURenderer);
    expect(onRenderer(undefined)).to.throw(TypeError, /renderer is undefined, but must be a WebGPURenderer/);
    expect(onRenderer({ isWebGLRenderer: true })).to.throw(TypeError, /is a WebGLRenderer/);
    await expectRejection(deviceOf({ isWebGLRenderer: true } as never), /is a WebGLRenderer/);
    expect(onRenderer(createRenderer(device))).to.throw(/await renderer\.init\(\)/);
    // Node has no WebGL to initialise it with.
    expect(onRenderer(Object.assign(createRenderer(device, true), { hasInitialized: () => true }))).to.throw(/WebGL/);
    const changed = Object.assign(Object.create(renderer), { backend: { isWebGPUBackend: true, device } });
    expect(onRenderer(changed)).to.throw(/three\.js r\d+, which has no renderer\.backend\.get/);
    expect(onWorld(await t.world('cpu'))).to.throw(/runs on the CPU: .*deviceOf\(renderer\)/);
    expect(onWorld(await t.world('gpu'))).to.throw(/runs on another: /);
    expect(onWorld(await t.world('gpu', { gpu: t.gpu }))).to.throw(/runs on a device of its own: /);

    const nodes = createSceneNodes(world, renderer);
    const here = uniform(new THREE.Vector3());
    expect(() => nodes.cast(here, [0, 0, 1] as never)).to.throw(TypeError, /^end is .* must be a node/);
    expect(() => nodes.cast(here, here, float(1) as never)).to.throw(TypeError, /last argument is a node/);
    expect(() => nodes.cast(here, here, { mask: 0.5 })).to.throw(RangeError, /^mask is 0\.5/);
    expect(() => nodes.isBlocked(here, here, { ignore: -1 })).to.throw(RangeError, /^ignore is -1/);
    expect(() => nodes.castSphere(here, here, -1)).to.throw(RangeError, /^radius is -1/);
    expect(() => nodes.closestPoint(here, { maxDistance: NaN })).to.throw(RangeError, /^maxDistance is NaN/);

    const output = instancedArray(1, 'float');
    const kernel = Fn(() => {
      output.element(0).assign(nodes.closestPoint(here, { maxDistance: Infinity }).distance);
    })().compute(1);
    renderer.compute(kernel);
    expect([...new Float32Array(await renderer.getArrayBufferAsync(output.value))]).to.eql([Math.fround(1e30)]);
    const second = withoutFrames(await createRenderer(device).init());
    expect(() => second.compute(kernel)).to.throw(/created for another renderer/);

    const orphan = createSceneNodes(world, renderer);
    nodes.destroy();
    nodes.destroy();
    for (const use of [() => nodes.update(), () => nodes.cast(here, here), () => renderer.compute(kernel)]) {
      expect(use).to.throw('the scene nodes have been destroyed');
    }
    world.destroy();
    expect(() => orphan.update()).to.throw(/destroyed/);
  },
  HEAVY,
);

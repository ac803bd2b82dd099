// Holds the kernels' own records, before the CPU has seen them, to exact arithmetic. See docs/error-bounds.md.

import * as published from 'octohit';
import { GpuBackend } from '../../../src/backends/gpu/gpu-backend.js';
import { Meter } from '../../../src/backends/meter.js';
import { Warnings } from '../../../src/base/warnings.js';
import { buildMesh } from '../../../src/mesh/build-mesh.js';
import { meshData } from '../../../src/mesh/public-mesh.js';
import { QUERIES } from '../../../src/queries/index.js';
import { DOUBTFUL, KIND_SHIFT, LIKELY, NEARBY, PAIR_RECORD, RECORD, SURE } from '../../../src/queries/kernel-layout.js';
import { BodyRegistry } from '../../../src/world/body-registry.js';
import {
  closeSegment,
  closeTriangle,
  pointBeside,
  randomCloseness,
  randomTriangle,
  type Corners,
} from '../../support/close-cases.js';
import { exactFirstTouch, exactTrianglesMeet, rationalToNumber } from '../../support/oracle.js';
import { Random } from '../../support/random.js';
import { compose, inverse, randomAffine, scaling, transformPoint, translation } from '../../support/transforms.js';
import { add, mix, subtract, times } from '../../support/vectors.js';
import { expect, GPU_RUNTIMES, test, type TestContext } from '../harness/index.js';

const ON_A_GPU = { runtimes: GPU_RUNTIMES };
const STAGES = [
  { name: 'near the origin', matrix: scaling(1) },
  { name: 'a million units away', matrix: translation(1e6 + 0.1, -1e6, 7e5) },
  { name: 'tiny', matrix: scaling(2 ** -30) },
  { name: 'huge', matrix: scaling(2 ** 30) },
];

/** Bodies of one triangle each, far enough apart that every case has its own. */
async function rig(t: TestContext, stage: Float64Array) {
  const registry = new BodyRegistry(() => {});
  const { scene } = registry;
  const gpu = new GpuBackend(scene, { device: await t.device() }, new Meter(), { onLost() {} });
  const addBody = (triangle: Corners, transform: Float64Array) =>
    registry.add(meshData(buildMesh({ positions: triangle.flat() })), { transform });
  const placeFor = (random: Random, i: number) =>
    compose(stage, translation(80 * (i % 8), 80 * (i >> 3), 0), i % 4 ? randomAffine(random, 1) : scaling(1));
  /** Runs a query whose answer is its filter's records. */
  const recordsOf = (name: string, input) => {
    const query = { ...QUERIES[name], solve: (_, __, [{ records }]) => ({ result: records, rechecked: 0 }) };
    return gpu.run(query, query.read(input, { name, scene, warnings: new Warnings() }));
  };
  const cast = async (query) => parse(await recordsOf('castSegments', query), RECORD.size);
  const findPairs = async (name: string) => parse(await recordsOf(name, { within: Infinity }), PAIR_RECORD.size);
  return { registry, addBody, placeFor, cast, findPairs };
}

function parse(words: Uint32Array | undefined, stride: number) {
  if (!words) throw new Error('the GPU gave no records');
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  return Array.from({ length: words.length / stride }, (_, i) => ({
    kind: words[i * stride] >>> KIND_SHIFT,
    first: words[i * stride] & ((1 << KIND_SHIFT) - 1),
    second: words[i * stride + 1],
    low: floats[(i + 1) * stride - 2],
    high: floats[(i + 1) * stride - 1],
  }));
}

/** A world point in a body's own space, with the translation taken off first so that nothing is lost far away. */
function carry(transform: Float64Array, point: number[]) {
  return transformPoint(inverse(transform.slice().fill(0, 12, 15)), subtract(point, transform.subarray(12, 15)));
}

for (const stage of STAGES) {
  test(
    `a segment that the kernels call a hit or a miss is one, ${stage.name}`,
    async (t) => {
      const random = new Random(1);
      const { addBody, placeFor, cast } = await rig(t, stage.matrix);
      const cases = Array.from({ length: 40 }, (_, i) => {
        const [triangle, transform] = [randomTriangle(random), placeFor(random, i)];
        addBody(triangle, transform);
        return Array.from({ length: 50 }, () => {
          const closeness = randomCloseness(random);
          const [start, end] = closeSegment(random, triangle, closeness).map((point) =>
            transformPoint(transform, point),
          );
          return {
            start,
            end,
            closeness,
            truth: exactFirstTouch(carry(transform, start), carry(transform, end), triangle),
          };
        });
      }).flat();
      const records = await cast({
        start: cases.flatMap((c) => c.start),
        end: cases.flatMap((c) => c.end),
        mode: 'all',
      });
      const verdicts = new Map(records.map((record) => [record.first, record]));

      cases.forEach(({ truth }, i) => {
        const verdict = verdicts.get(i);
        if (truth) expect(verdict, `case ${i} hits`).to.not.equal(undefined);
        if (verdict?.kind === SURE) expect(truth && rationalToNumber(truth), `case ${i}`).to.be.within(0, verdict.high);
      });
      // Bounds so wide that everything is doubtful would pass the above.
      const kinds = (from: number, to: number) =>
        cases.flatMap((c, i) => (c.closeness > from && c.closeness < to ? [verdicts.get(i)?.kind] : []));
      expect(kinds(2 ** -16, 2 ** -15)).to.include.members([SURE, undefined]);
      expect(kinds(0, 2 ** -24)).to.include(DOUBTFUL);
    },
    ON_A_GPU,
  );

  test(
    `triangles that the kernels call crossing or apart are so, ${stage.name}`,
    async (t) => {
      const random = new Random(2);
      const { addBody, placeFor, findPairs } = await rig(t, stage.matrix);
      const truths = Array.from({ length: 400 }, (_, i) => {
        const [a, transform] = [randomTriangle(random), placeFor(random, i)];
        const b = closeTriangle(random, a, randomCloseness(random)).map((corner) => corner.map(Math.fround)) as Corners;
        // The same transform, so that the exact answer is that for the two as they are.
        addBody(a, transform);
        addBody(b, transform);
        return exactTrianglesMeet(a, b);
      });
      const verdicts = new Map((await findPairs('findIntersections')).map(({ first, kind }) => [first >> 1, kind]));
      truths.forEach((meet, i) => {
        expect(verdicts.get(i), `pair ${i}`).to.be.oneOf(meet ? [LIKELY, DOUBTFUL] : [undefined, DOUBTFUL]);
      });
      expect(truths.map((_, i) => verdicts.get(i))).to.include.members([LIKELY, DOUBTFUL, undefined]);
    },
    ON_A_GPU,
  );

  test(
    `the kernels pass over no sphere that touches by a hair, at rest or in motion, ${stage.name}`,
    async (t) => {
      const random = new Random(3);
      const { registry, addBody, placeFor, cast } = await rig(t, stage.matrix);
      const cpu = await t.world('cpu');
      const scale = stage.matrix[0];
      const cases = Array.from({ length: 40 }, (_, i) => {
        const [triangle, transform] = [randomTriangle(random), placeFor(random, i)];
        const previous = i % 2 ? compose(transform, randomAffine(random, 1)) : transform;
        const isMirrored = (m: Float64Array) =>
          m[0] * (m[5] * m[10] - m[6] * m[9]) -
            m[4] * (m[1] * m[10] - m[2] * m[9]) +
            m[8] * (m[1] * m[6] - m[2] * m[5]) <
          0;
        const from = isMirrored(previous) === isMirrored(transform) ? previous : compose(previous, scaling(-1));
        registry.move(addBody(triangle, transform), transform, from);
        cpu.setTransform(cpu.addBody(published.buildMesh({ positions: triangle.flat() })), transform, from);
        return Array.from({ length: 25 }, () => {
          // At the end of the step a point of the triangle is inside the sphere, by a billionth of the body's size.
          const radius = scale * 2 ** random.between(-12, 0);
          const way = random.direction();
          const end = add(
            transformPoint(transform, pointBeside(random, triangle, 0)),
            times(way, radius - 1e-9 * scale),
          );
          return { radius, end, start: add(end, times(mix(way, random.direction(), 0.5), 3 * scale)) };
        });
      }).flat();
      const query = {
        start: cases.flatMap((c) => c.start),
        end: cases.flatMap((c) => c.end),
        radius: cases.map((c) => c.radius),
        moving: true,
      };
      expect(new Set((await cast(query)).map(({ first }) => first)).size, 'on the GPU').to.equal(cases.length);
      expect((await cpu.castSegments(query)).count, 'on the CPU').to.equal(cases.length);
    },
    ON_A_GPU,
  );

  test(
    `the kernels' bounds enclose the distance of triangles in parallel planes, ${stage.name}`,
    async (t) => {
      const random = new Random(4);
      const scale = stage.matrix[0];
      const { addBody, findPairs } = await rig(t, stage.matrix);
      // All of one shape, stacked along its normal (2, 3, 6) / 7, so that each distance is a difference of heights.
      const triangle: Corners = [
        [3, -2, 0],
        [0, 2, -1],
        [-3, 0, 1],
      ];
      const heights = Array.from({ length: 24 }, () => 2 ** -random.between(0, 24));
      for (const height of heights)
        addBody(triangle, compose(stage.matrix, translation(...times([2, 3, 6], height / 7))));
      const records = (await findPairs('findClearances')).filter(({ kind }) => kind !== NEARBY);
      expect(records).to.have.length((24 * 23) / 2);
      for (const { first, second, low, high } of records) {
        expect(scale * Math.abs(heights[first] - heights[second])).to.be.within(low, high);
        expect(high - low).to.be.below(1e-5 * 7 * scale);
      }
    },
    ON_A_GPU,
  );
}

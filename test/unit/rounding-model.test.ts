// The adapters that run the suites all round to nearest. WGSL allows worse, so this replays shaders/geometry/segment_triangle.wesl,
// with its own constants, on a machine that rounds either way at random, reorders, fuses and flushes.

import { describe, expect, it } from 'vitest';
import shader from '../../shaders/geometry/segment_triangle.wesl?raw';
import { closeSegment, randomCloseness, randomTriangle, type Corners } from '../support/close-cases.js';
import { exactFirstTouch, rationalToNumber } from '../support/oracle.js';
import { Random } from '../support/random.js';
import { inverse, randomAffine, transformPoint } from '../support/transforms.js';
import { areaNormal, subtract, unit } from '../support/vectors.js';

const EPSILON = 2 ** -23;
const TINY = 2 ** -100;
const AXES = [0, 1, 2];

class CarelessGpu {
  constructor(private readonly random: Random) {}

  round(value: number): number {
    if (Math.abs(value) < 2 ** -126) return 0;
    const step = 2 ** (Math.floor(Math.log2(Math.abs(value))) - 23);
    return (this.random.next() < 0.5 ? Math.floor : Math.ceil)(value / step) * step;
  }

  divide(a: number, b: number): number {
    return this.round((a / b) * (1 + this.random.pick([-0.75, 0.75]) * EPSILON));
  }

  /** In any order, and with any product fused into its sum. */
  dot(a: number[], b: number[]): number {
    const first = this.random.integer(0, a.length - 1);
    return a.reduce((sum, _, turn) => {
      const product = a[(first + turn) % a.length] * b[(first + turn) % a.length];
      return this.round(sum + (this.random.next() < 0.5 ? product : this.round(product)));
    }, 0);
  }
}

/** `thrift` scales the shader's error bounds. */
function judge(
  gpu: CarelessGpu,
  toStored: Float64Array,
  start: number[],
  end: number[],
  triangle: Corners,
  thrift: number,
) {
  const roundings = (name: string) => Number(new RegExp(`${name}_ROUNDINGS = ([\\d.]+)`).exec(shader)?.[1]);
  const epsilon = thrift * EPSILON;
  const abs = (v: number[]) => v.map(Math.abs);
  const rows = AXES.map((row) => AXES.map((column) => Math.fround(toStored[4 * column + row])));
  const errorOf = (v: number[], name: string) =>
    rows.map((row) => gpu.dot(abs(row), abs(v)) * (3.5 + roundings(name)) * epsilon + TINY);
  const worldStart = start.map((x) => gpu.round(x * (1 + EPSILON / 2)));
  const worldTravel = subtract(end, start).map((x) => gpu.round(x));
  const [origin, travel] = [worldStart, worldTravel].map((v) => rows.map((row) => gpu.dot(row, v)));
  const [originError, travelError] = [errorOf(worldStart, 'START'), errorOf(worldTravel, 'TRAVEL')];
  const along = abs(travel).indexOf(Math.max(...abs(travel)));
  const across = [1, 2].map((turn) => {
    const axis = (along + turn) % 3;
    return AXES.map((i) => (i === axis ? 1 : i === along ? -gpu.divide(travel[axis], travel[along]) : 0));
  });
  const corners = triangle.map((corner) => corner.map((x, i) => gpu.round(x - origin[i])));

  const normal = unit(areaNormal(triangle)).map(Math.fround);
  const tilt = abs(normal).map((x) => x + 2 ** -6);
  const heightError = gpu.dot(
    tilt,
    AXES.map((i) => originError[i] + roundings('HEIGHT') * epsilon * Math.abs(corners[0][i])),
  );
  const speedError = gpu.dot(
    tilt,
    AXES.map((i) => travelError[i] + roundings('SPEED') * epsilon * Math.abs(travel[i])),
  );
  const signedSpeed = gpu.dot(normal, travel);
  const height = (signedSpeed < 0 ? -1 : 1) * gpu.dot(normal, corners[0]);
  const [lowest, highest] = [-1, 1].map((sign) => gpu.round(height + sign * heightError));
  const [slowest, fastest] = [-1, 1].map((sign) => gpu.round(Math.abs(signedSpeed) + sign * speedError));
  if (lowest > fastest || highest < Math.min(slowest, 0)) return undefined;
  const crosses = height > heightError && highest < slowest;
  const latest = gpu.round((crosses ? gpu.divide(highest, slowest) : 1) * (1 + 4 * epsilon));

  const [x, y] = across.map((axis) => corners.map((corner) => gpu.dot(corner, axis)));
  const blur = AXES.map((i) => {
    const line = originError[i] + latest * (travelError[i] + roundings('SLOPE') * epsilon * Math.abs(travel[i]));
    return line + roundings('CORNER') * epsilon * Math.max(...corners.map((corner) => Math.abs(corner[i])));
  });
  const error = Math.max(...across.map((axis) => gpu.dot(blur, abs(axis))));
  const signs = AXES.map((i) => {
    const [j, k] = [(i + 1) % 3, (i + 2) % 3];
    const area = gpu.dot([x[j], -y[j]], [y[k], x[k]]);
    const bound = gpu.dot([error, error, error, error, error], abs([x[j], y[j], x[k], y[k], 2 * error])) + TINY;
    return Math.abs(area) > bound ? Math.sign(area) : 0;
  });
  if (signs.includes(1) && signs.includes(-1)) return undefined;
  const earliest = gpu.round(gpu.divide(Math.max(lowest, 0), fastest) * (1 - 4 * epsilon));
  return { earliest, latest, sure: crosses && signs.every((sign) => sign !== 0) };
}

const random = new Random(7);
const cases = Array.from({ length: 6000 }, () => {
  const triangle = randomTriangle(random);
  const toWorld = randomAffine(random, 0);
  const toStored = inverse(toWorld);
  const [start, end] = closeSegment(random, triangle, randomCloseness(random)).map((point) =>
    transformPoint(toWorld, point),
  );
  const truth = exactFirstTouch(transformPoint(toStored, start), transformPoint(toStored, end), triangle);
  return { triangle, toStored, start, end, fraction: truth && rationalToNumber(truth) };
});

function countWrong(thrift: number): number {
  const gpu = new CarelessGpu(new Random(8));
  return [...cases, ...cases, ...cases].filter(({ toStored, start, end, triangle, fraction }) => {
    const verdict = judge(gpu, toStored, start, end, triangle, thrift);
    if (fraction === null) return verdict?.sure;
    return !verdict || fraction < verdict.earliest || fraction > verdict.latest;
  }).length;
}

describe('the segment-triangle kernel under the worst arithmetic that WGSL allows', () => {
  it('is never wrong', () => {
    expect(countWrong(1)).toBe(0);
  });

  it('would be wrong on these cases with an eighth of its bounds', () => {
    expect(countWrong(1 / 8)).toBeGreaterThan(0);
  });
});

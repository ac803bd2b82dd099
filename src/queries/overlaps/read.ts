import { readPoints, type PointBatch } from '../items/read-points.js';
import { readOption, readSize } from '../items/read.js';
import { RADIUS, readRotation, readShape, type ShapeBatch } from '../shapes/read.js';
import type { OverlapQuery } from './types.js';

export interface OverlapBatch extends PointBatch, ShapeBatch {}

export function readOverlaps(query: OverlapQuery): OverlapBatch {
  const { count, points, mask, ignore, maxDistance } = readPoints(query, 0);
  const size = readSize('points', query.points, query.count);
  const radius = readOption('radius', query.radius, RADIUS, size);
  const hull = readShape(query.shape, radius.values);
  return { count, points, mask, ignore, maxDistance, radius, hull, rotation: readRotation(query.rotation, size) };
}

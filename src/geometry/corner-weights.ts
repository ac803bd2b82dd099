import { select } from '../base/select.js';

/**
 * Writes the weights of a triangle's corners at a point on it. It goes by the longest edge and the height over that, so
 * that on a sliver too they give the point back. It is flat, since every hit runs it.
 */
export function findCornerWeights(p: Float64Array, triangle: number, point: number, out: Float64Array): void {
  const first = startOfLongestEdge(p, triangle),
    second = select(first === 2, 0, first + 1),
    third = 3 - first - second;
  const a = triangle + 3 * first,
    b = triangle + 3 * second,
    c = triangle + 3 * third;
  const x = p[a],
    y = p[a + 1],
    z = p[a + 2];
  const edgeX = p[b] - x,
    edgeY = p[b + 1] - y,
    edgeZ = p[b + 2] - z;
  const apexX = p[c] - x,
    apexY = p[c + 1] - y,
    apexZ = p[c + 2] - z;
  const pointX = p[point] - x,
    pointY = p[point + 1] - y,
    pointZ = p[point + 2] - z;
  const length = edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ;
  const apexAlong = (apexX * edgeX) / length + (apexY * edgeY) / length + (apexZ * edgeZ) / length;
  const pointAlong = (pointX * edgeX) / length + (pointY * edgeY) / length + (pointZ * edgeZ) / length;
  const upX = apexX - apexAlong * edgeX,
    upY = apexY - apexAlong * edgeY,
    upZ = apexZ - apexAlong * edgeZ;
  const apexHeight = upX * upX + upY * upY + upZ * upZ;
  const pointHeight =
    upX * (pointX - pointAlong * edgeX) + upY * (pointY - pointAlong * edgeY) + upZ * (pointZ - pointAlong * edgeZ);
  // On a sliver the height is noise, and must leave room for the place along the edge.
  const isSliver = apexHeight < 2 ** -60 * length;
  const most = isSliver ? Math.min(1, pointAlong / apexAlong || 0, (1 - pointAlong) / (1 - apexAlong) || 0) : 1;
  const ofApex = Math.max(0, Math.min(pointHeight / apexHeight || 0, most));
  const ofEnd = Math.max(0, Math.min(1 - ofApex, pointAlong - ofApex * apexAlong));
  out[first] = 1 - ofApex - ofEnd;
  out[second] = ofEnd;
  out[third] = ofApex;
}

/** Of edges that are as long, it takes the first. */
function startOfLongestEdge(p: Float64Array, triangle: number): number {
  const ab = squaredDistance(p, triangle, triangle + 3),
    bc = squaredDistance(p, triangle + 3, triangle + 6),
    ca = squaredDistance(p, triangle + 6, triangle);
  return select(+(ca > ab) + +(ca > bc) === 2, 2, +(bc > ab));
}

function squaredDistance(p: Float64Array, from: number, to: number): number {
  const x = p[to] - p[from],
    y = p[to + 1] - p[from + 1],
    z = p[to + 2] - p[from + 2];
  return x * x + y * y + z * z;
}

/**
 * Writes the weights of a triangle's corners at a point on it. It goes by the longest edge and the height over that, so
 * that on a sliver too they give the point back.
 */
export function findCornerWeights(p: Float64Array, triangle: number, point: number, out: Float64Array): void {
  let first = 0,
    length = -1;
  for (let corner = 0; corner < 3; corner++) {
    const from = triangle + 3 * corner,
      to = triangle + 3 * (corner === 2 ? 0 : corner + 1);
    const squared = (p[to] - p[from]) ** 2 + (p[to + 1] - p[from + 1]) ** 2 + (p[to + 2] - p[from + 2]) ** 2;
    if (squared <= length) continue;
    first = corner;
    length = squared;
  }
  const second = first === 2 ? 0 : first + 1,
    third = 3 - first - second;
  const a = triangle + 3 * first,
    b = triangle + 3 * second,
    c = triangle + 3 * third;
  let apexAlong = 0,
    pointAlong = 0;
  for (let i = 0; i < 3; i++) {
    apexAlong += ((p[c + i] - p[a + i]) * (p[b + i] - p[a + i])) / length;
    pointAlong += ((p[point + i] - p[a + i]) * (p[b + i] - p[a + i])) / length;
  }
  let apexHeight = 0,
    pointHeight = 0;
  for (let i = 0; i < 3; i++) {
    const up = p[c + i] - p[a + i] - apexAlong * (p[b + i] - p[a + i]);
    apexHeight += up * up;
    pointHeight += up * (p[point + i] - p[a + i] - pointAlong * (p[b + i] - p[a + i]));
  }
  // On a sliver the height is noise, and must leave room for the place along the edge.
  const most = Math.min(1, pointAlong / apexAlong || 0, (1 - pointAlong) / (1 - apexAlong) || 0);
  const share = pointHeight / apexHeight || 0;
  const isSliver = apexHeight < 2 ** -60 * length;
  out[third] = Math.max(0, Math.min(share, isSliver ? most : 1));
  out[second] = Math.max(0, Math.min(1 - out[third], pointAlong - out[third] * apexAlong));
  out[first] = 1 - out[third] - out[second];
}

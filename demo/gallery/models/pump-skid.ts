import { BoxGeometry, CylinderGeometry, ExtrudeGeometry, Group, Mesh, Path, Shape, Vector2 } from 'three/webgpu';
import type { BufferGeometry } from 'three/webgpu';

/** Rounded, since the seam of three's round shapes is a hair open. */
function sealed(geometry: BufferGeometry): BufferGeometry {
  const { array } = geometry.attributes.position;
  array.forEach((value, i) => (array[i] = Math.round(value * 64) / 64));
  return geometry;
}

const rod = (radius: number, length: number): BufferGeometry => new CylinderGeometry(radius, radius, length, 32);
const alongX = (geometry: BufferGeometry): BufferGeometry => geometry.rotateZ(Math.PI / 2);

/** Across x, with a round hole at the height of the shaft. */
function bulkhead(holeRadius: number): BufferGeometry {
  const outline = new Shape(
    [
      [-230, 0],
      [230, 0],
      [230, 420],
      [-230, 420],
    ].map(([x, y]) => new Vector2(x, y)),
  );
  outline.holes.push(new Path().absarc(0, 170, holeRadius, 0, 2 * Math.PI));
  return new ExtrudeGeometry(outline, { depth: 20, bevelEnabled: false, curveSegments: 16 }).rotateY(Math.PI / 2);
}

/** In millimetres. Most parts sit as they should, and four do not. */
export function createPumpSkid(): Group {
  const parts: [string, BufferGeometry, number, number, number][] = [
    ['base plate', new BoxGeometry(1100, 30, 520), 0, -15, 0],
    ['motor foot', new BoxGeometry(240, 70, 180), -320, 35, 0],
    ['motor', alongX(rod(100, 320)), -320, 170, 0],
    ['shaft', alongX(rod(18, 360)), 20, 170, 0],
    ['bulkhead', bulkhead(26), 0, 0, 0],
    ['pump', alongX(rod(130, 140)), 270, 170, 0],
    ['pump foot', new BoxGeometry(120, 46, 200), 270, 23, 0],
    ['outlet', rod(40, 220), 270, 410, 0],
    ['coolant line', alongX(rod(14, 900)), 0, 350, 160],
    ['junction box', new BoxGeometry(110, 60, 110), -320, 300, 0],
    ['gauge post', rod(12, 380), 430, 190, 170],
    ['anchor bolt', rod(16, 30), -490, 15, 200],
    ['anchor bolt (copy)', rod(16, 30), -490, 15, 200],
  ];
  const skid = new Group();
  for (const [name, geometry, ...place] of parts) {
    const mesh = Object.assign(new Mesh(sealed(geometry)), { name });
    mesh.position.set(...place);
    skid.add(mesh);
  }
  return skid;
}

// Every triangle against everything, with the exact oracle.
import { exactFirstTouch, exactTrianglesMeet, hasArea, rationalToNumber } from './oracle.js';
import { meetingLine, type Placed, type Segment } from './scenes.js';
import { trianglesOf } from './shapes.js';

export interface Touch {
  /** The body's place in the scene. */
  body: number;
  triangle: number;
  fraction: number;
}

function reportableTriangles(scene: Placed[]) {
  return scene.map(({ shape, transform }) => {
    const local = trianglesOf(shape);
    return [...trianglesOf(shape, transform).entries()].filter(([triangle]) => hasArea(local[triangle]));
  });
}

/** For each segment, all that it touches, nearest first. */
export function bruteForceTouches(scene: Placed[], segments: Segment[]): Touch[][] {
  const bodies = reportableTriangles(scene);
  return segments.map(([start, end]) => {
    const touches: Touch[] = [];
    for (const [body, triangles] of bodies.entries()) {
      for (const [triangle, corners] of triangles) {
        const touch = exactFirstTouch(start, end, corners);
        if (touch) touches.push({ body, triangle, fraction: rationalToNumber(touch) });
      }
    }
    return touches.sort((a, b) => a.fraction - b.fraction);
  });
}

/** Every pair of meeting triangles, in the form and order of `listIntersections`. */
export function bruteForceMeetings(scene: Placed[]): string[] {
  const bodies = reportableTriangles(scene);
  const lines: string[] = [];
  for (let bodyA = 0; bodyA < bodies.length; bodyA++) {
    for (let bodyB = bodyA + 1; bodyB < bodies.length; bodyB++) {
      for (const [triangleA, a] of bodies[bodyA]) {
        for (const [triangleB, b] of bodies[bodyB]) {
          if (exactTrianglesMeet(a, b)) lines.push(meetingLine(bodyA, bodyB, triangleA, triangleB));
        }
      }
    }
  }
  return lines;
}

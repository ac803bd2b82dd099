// A cast's `side` and `blocking`, in a shader that is linked PICKY. The CPU has the rules. Here a touch that they may
// pass over is made doubtful, so that the search goes on beyond it.

import package::generated::{BACK, FRONT};
import package::geometry::advance::GRAZING;
import package::geometry::arithmetic::{NEVER, norm};
import package::geometry::segment_triangle::Line;
import package::geometry::triangle::Triangle;
import package::geometry::verdict::{MISS, Verdict};
import package::queries::job::params;
import package::scene::body::Shape;

// Well beyond what a blocking segment passes over at its start, as a share of the distances in stored space.
const NEAR_START = 0x1p-17f;

fn doubted(verdict: Verdict, isInDoubt: bool) -> Verdict {
  return Verdict(verdict.low, select(verdict.high, NEVER, isInDoubt), verdict.estimate, verdict.sure && !isInDoubt);
}

fn isWrongSide(isBack: bool) -> bool {
  return params.side == select(BACK, FRONT, isBack);
}

fn screenLine(verdict: Verdict, line: Line, t: Triangle, reach: f32) -> Verdict {
  // A sure crossing is sure of its direction too.
  if (verdict.sure && isWrongSide(dot(t.normal, line.travel) > 0.0)) {
    return MISS;
  }
  if (params.blocking == 0u) {
    return verdict;
  }
  let isAtStart = abs(dot(t.normal, t.a - line.origin)) <= NEAR_START * (reach + norm(line.origin));
  return doubted(Verdict(verdict.low, verdict.high, verdict.estimate, false), isAtStart);
}

fn screenShape(verdict: Verdict, shape: Shape, t: Triangle, start: vec3f, travel: vec3f) -> Verdict {
  let way = shape.toStored * travel;
  let height = dot(t.normal, shape.toStored * start + min(verdict.estimate, 1.0) * way - t.a);
  let closing = -sign(height) * dot(t.normal, way);
  // A shape that comes from afar may well meet an edge as it leaves the triangle's plane.
  let blocks = select(closing, abs(closing), verdict.low > 0.0) > GRAZING * norm(way);
  return doubted(verdict, isWrongSide(height < 0.0) || (params.blocking != 0u && !blocks));
}

fn screenMoving(verdict: Verdict) -> Verdict {
  return doubted(verdict, params.side != 0u || (params.blocking != 0u && verdict.low <= 0.0));
}

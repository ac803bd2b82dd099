// Casts and points as src/queries/items/columns.ts lays them out.

import package::generated::{LOW_UNIT, NONE};
import package::geometry::arithmetic::Position;
import package::queries::job::{input, params};
import package::queries::points::Point;

fn inputVector(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(input[at], input[at + 1u], input[at + 2u]));
}

// Float64 input has three 21-bit corrections besides, in two words.
fn corrected(high: vec3f, words: vec2u) -> Position {
  let shares = bitcast<vec3i>(vec3u(words << vec2u(11u), (words.x & 0xffe00000u) | ((words.y >> 22u) << 11u))) >> vec3u(11u);
  return Position(high, high * (vec3f(shares) * LOW_UNIT));
}

// A point, or a cast's start.
fn inputPosition(item: u32) -> Position {
  let high = inputVector(3u * item);
  if (params.lowsAt == NONE) {
    return Position(high, vec3f(0.0));
  }
  return corrected(high, vec2u(input[params.lowsAt + 2u * item], input[params.lowsAt + 2u * item + 1u]));
}

// An option that is one value for all queries, or one each from `at`.
fn perQuery(forAll: u32, at: u32, item: u32) -> u32 {
  if (at == NONE) {
    return forAll;
  }
  return input[at + item];
}

fn inputPoint(item: u32) -> Point {
  return Point(inputPosition(item), perQuery(params.mask, params.maskAt, item), perQuery(params.ignore, params.ignoreAt, item));
}

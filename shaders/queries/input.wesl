// Casts and points as src/queries/items/columns.ts lays them out.

import package::generated::{LOW_UNIT, NONE};
import package::geometry::arithmetic::Position;
import package::queries::job::{input, params};
import package::queries::points::Point;

fn inputVector(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(input[at], input[at + 1u], input[at + 2u]));
}

// A point, or a cast's start. Float64 input has three 21-bit corrections besides, in two words.
fn inputPosition(item: u32) -> Position {
  let high = inputVector(3u * item);
  if (params.lowsAt == NONE) {
    return Position(high, vec3f(0.0));
  }
  let a = input[params.lowsAt + 2u * item];
  let b = input[params.lowsAt + 2u * item + 1u];
  let shares = bitcast<vec3i>(vec3u(a << 11u, b << 11u, (a & 0xffe00000u) | ((b >> 22u) << 11u))) >> vec3u(11u);
  return Position(high, high * (vec3f(shares) * LOW_UNIT));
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

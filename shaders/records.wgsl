// The caller's queries, and the records that go back. src/gpu/layout.ts describes both.

struct Output {
  header: array<atomic<u32>, HEADER_WORDS>,
  words: array<u32>,
}

@group(0) @binding(5) var<storage, read> input: array<u32>;
@group(0) @binding(7) var<storage, read_write> output: Output;

// Every dispatch signs the output, so that work that never ran can't pass for work that found nothing.
fn stamp(thread: u32) {
  if (thread == 0u) {
    atomicAdd(&output.header[AT_STAMP], params.serial);
  }
}

fn reportEffort() {
  if (COUNT_WORK) {
    atomicAdd(&output.header[AT_EFFORT], effort.x);
    atomicAdd(&output.header[AT_EFFORT + 1u], effort.y);
    atomicAdd(&output.header[AT_EFFORT + 2u], effort.z);
  }
}

// The count goes on past the capacity, which tells the CPU how much room a repeat needs.
fn claimRecord() -> u32 {
  let record = atomicAdd(&output.header[AT_RECORD_COUNT], 1u);
  return select(NONE, record, record < params.recordCapacity);
}

fn inputVector(at: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(input[at], input[at + 1u], input[at + 2u]));
}

// A point, or a cast's start. Float64 input has three 21-bit corrections besides, in two words.
fn inputPosition(query: u32) -> Position {
  let high = inputVector(3u * query);
  if (params.lowsAt == NONE) {
    return Position(high, vec3f(0.0));
  }
  let a = input[params.lowsAt + 2u * query];
  let b = input[params.lowsAt + 2u * query + 1u];
  let shares = bitcast<vec3i>(vec3u(a << 11u, b << 11u, (a & 0xffe00000u) | ((b >> 22u) << 11u))) >> vec3u(11u);
  return Position(high, high * (vec3f(shares) * LOW_UNIT));
}

// An option that is one value for all queries, or one each from `at`.
fn perQuery(forAll: u32, at: u32, query: u32) -> u32 {
  if (at == NONE) {
    return forAll;
  }
  return input[at + query];
}

fn emit(query: u32, kind: u32, body: u32, triangle: u32, key: f32) {
  let record = claimRecord();
  if (record != NONE) {
    let at = record * RECORD_WORDS;
    output.words[at] = query | (kind << KIND_SHIFT);
    output.words[at + 1u] = body;
    output.words[at + 2u] = triangle;
    output.words[at + 3u] = bitcast<u32>(key);
  }
}

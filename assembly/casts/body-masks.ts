// Most short casts among many bodies come near one or none. Six look-ups tell which of 64 boxes another box meets, so such
// a cast finds its bodies in a fraction of the time that the body tree takes.
//
// A table has two masks for each cell of each axis: the boxes that have begun by then, and those that have not yet ended.
// One table tells the 64 bodies of a group apart, and another the 64 groups of a region.

import { CACHED_NODE } from '../generated';
import { filledSlots } from '../tree/node';
import { sceneCache } from '../tree/scene-cache';
import { CELL_BYTES, cells, CELLS, highOf, lowOf, SPAN_BYTES } from './spans';

export const MOST_BODIES = 1 << 14;
/** Within a cell. */
const BEGUN = 0;
const UNENDED = 8;
const ROW_BYTES = CELL_BYTES * CELLS;
const TABLE_BYTES = 3 * ROW_BYTES;
const GROUPS = memory.data(TABLE_BYTES * (MOST_BODIES >> 6), 64);
const REGIONS = memory.data(TABLE_BYTES * (MOST_BODIES >> 12), 64);

/** A member is a body's span and then its index. They lie in the order of their groups. */
const MEMBER_BYTES = SPAN_BYTES + 4;
const MEMBERS = memory.data(MEMBER_BYTES * MOST_BODIES, 16);
/** The tables are written only once the members are sorted. */
const UNSORTED = GROUPS;
/** While sorting: for each cell, where its next member goes. */
const PLACES = memory.data(ROW_BYTES + CELL_BYTES, 4);

let memberCount = 0;

export function regionCount(): i32 {
  return tablesFor(tablesFor(memberCount));
}

/** A bit for each group of a region that a span meets. */
export function groupsMeeting(span: usize, region: i32): u64 {
  return meeting(span, REGIONS + TABLE_BYTES * region);
}

/** A bit for each member of a group that a span meets. */
export function membersMeeting(span: usize, group: i32): u64 {
  return meeting(span, GROUPS + TABLE_BYTES * group);
}

export function bodyOf(group: i32, member: i32): i32 {
  return load<i32>(memberAt(64 * group + member), SPAN_BYTES);
}

/** From the body tree's leaves. Returns whether float32 will do. */
export function fillMasks(): bool {
  if (!cells.lay(sceneCache.node(0))) return false;
  memberCount = 0;
  gatherBelow(0);
  formGroups(0, memberCount);
  memory.fill(GROUPS, 0, TABLE_BYTES * tablesFor(memberCount));
  memory.fill(REGIONS, 0, TABLE_BYTES * regionCount());
  for (let member = 0; member < memberCount; member++) {
    mark(GROUPS, member, memberAt(member));
    mark(REGIONS, member >> 6, memberAt(member));
  }
  spread(GROUPS, tablesFor(memberCount));
  spread(REGIONS, regionCount());
  return true;
}

function meeting(span: usize, table: usize): u64 {
  return (
    load<u64>(table + highOf(span, 0), BEGUN) &
    load<u64>(table + highOf(span, 1), BEGUN + ROW_BYTES) &
    load<u64>(table + highOf(span, 2), BEGUN + 2 * ROW_BYTES) &
    load<u64>(table + lowOf(span, 0), UNENDED) &
    load<u64>(table + lowOf(span, 1), UNENDED + ROW_BYTES) &
    load<u64>(table + lowOf(span, 2), UNENDED + 2 * ROW_BYTES)
  );
}

function tablesFor(boxes: i32): i32 {
  return (boxes + 63) >> 6;
}

function memberAt(member: i32): usize {
  return MEMBERS + MEMBER_BYTES * member;
}

function gatherBelow(index: i32): void {
  for (let slots = filledSlots(sceneCache.node(index)); slots !== 0; slots &= slots - 1) {
    // A child may have taken its place in the cache.
    const node = sceneCache.node(index);
    const link = load<i32>(node + (ctz(slots) << 2), CACHED_NODE.links);
    if (link >= 0) gatherBelow(link);
    else {
      v128.store(memberAt(memberCount), cells.spanOfSlot(node, ctz(slots)));
      store<i32>(memberAt(memberCount++), ~link, SPAN_BYTES);
    }
  }
}

/** Halves the members again and again. In the tree's own order a cast would meet over twice as many groups. */
function formGroups(from: i32, to: i32): void {
  if (to - from <= 64) return;
  sortAlong(widestAxis(memberAt(from), memberAt(to)), memberAt(from), memberAt(to));
  const middle = from + 64 * (tablesFor(to - from) >> 1);
  formGroups(from, middle);
  formGroups(middle, to);
}

function widestAxis(from: usize, to: usize): i32 {
  let least = v128.load(from);
  let most = least;
  for (let member = from; member < to; member += MEMBER_BYTES) {
    least = i16x8.min_s(least, v128.load(member));
    most = i16x8.max_s(most, v128.load(member));
  }
  const x = i16x8.extract_lane_s(i16x8.sub(most, least), 0);
  const y = i16x8.extract_lane_s(i16x8.sub(most, least), 1);
  const z = i16x8.extract_lane_s(i16x8.sub(most, least), 2);
  return x >= max(y, z) ? 0 : y >= z ? 1 : 2;
}

/** By their low sides. */
function sortAlong(axis: i32, from: usize, to: usize): void {
  const end = UNSORTED + (to - from);
  memory.copy(UNSORTED, from, to - from);
  memory.fill(PLACES, 0, ROW_BYTES + CELL_BYTES);
  for (let member = UNSORTED; member < end; member += MEMBER_BYTES)
    advance(PLACES + lowOf(member, axis) + CELL_BYTES, MEMBER_BYTES);
  for (let cell = PLACES; cell < PLACES + ROW_BYTES; cell += CELL_BYTES) advance(cell + CELL_BYTES, load<usize>(cell));
  for (let member = UNSORTED; member < end; member += MEMBER_BYTES) {
    const place = from + advance(PLACES + lowOf(member, axis), MEMBER_BYTES);
    v128.store(place, v128.load(member));
    store<i32>(place, load<i32>(member, SPAN_BYTES), SPAN_BYTES);
  }
}

/** Returns what was there. */
function advance(at: usize, bytes: usize): usize {
  const before = load<usize>(at);
  store<usize>(at, before + bytes);
  return before;
}

/** Sets a box's bit in the cells where a span begins and ends. */
function mark(tables: usize, box: i32, span: usize): void {
  for (let axis = 0; axis < 3; axis++) {
    const row = tables + TABLE_BYTES * (box >> 6) + ROW_BYTES * axis;
    addBits(row + lowOf(span, axis) + BEGUN, (<u64>1) << box);
    addBits(row + highOf(span, axis) + UNENDED, (<u64>1) << box);
  }
}

/** Carries each bit on from where its box begins, and back from where it ends. */
function spread(tables: usize, count: i32): void {
  for (let row = tables; row < tables + TABLE_BYTES * count; row += ROW_BYTES) {
    let begun: u64 = 0;
    let unended: u64 = 0;
    for (let cell = 0; cell < ROW_BYTES; cell += CELL_BYTES) {
      begun = addBits(row + cell + BEGUN, begun);
      unended = addBits(row + ROW_BYTES - CELL_BYTES - cell + UNENDED, unended);
    }
  }
}

function addBits(at: usize, bits: u64): u64 {
  store<u64>(at, (bits |= load<u64>(at)));
  return bits;
}

// Lists the few bodies that each cast of a run may reach. Each step is a loop of its own, since the processor overlaps more
// turns of short loops than of one long one.

import { RUN_LENGTH } from '../generated';
import { bodyOf, groupsMeeting, membersMeeting, regionCount } from './body-masks';
import { halfSizesOf, isSeenMoving, mayReach, rowOf } from './flight';
import { endOf, startOf } from './run';
import { cells, SPAN_BYTES } from './spans';

/** A cast that meets more bodies, or more of a region's groups, does better in the body tree, which has the nearest first. */
const LONGEST_LIST = 4;
const MOST_GROUPS = 4;
/** In place of a list's length. */
export const UNLISTED = LONGEST_LIST + 1;

const SPANS = memory.data(SPAN_BYTES * RUN_LENGTH, 16);
const LENGTHS = memory.data(RUN_LENGTH);
const LISTS = memory.data(4 * LONGEST_LIST * RUN_LENGTH, 4);

/** A cast that meets a group's box. */
@unmanaged
class Visit {
  cast: u16;
  group: u16;
}

const VISIT_BYTES = offsetof<Visit>();
const VISITS = memory.data(<i32>VISIT_BYTES * (MOST_GROUPS * RUN_LENGTH + 1), 4);

export function lengthOfList(cast: i32): i32 {
  return load<u8>(cast, LENGTHS);
}

export function bodyOnList(cast: i32, place: i32): i32 {
  return load<i32>(4 * (LONGEST_LIST * cast + place), LISTS);
}

export function listNone(count: i32): void {
  memory.fill(LENGTHS, <u8>UNLISTED, count);
}

/** Once the masks are filled. */
export function listBodies(count: i32): void {
  memory.fill(LENGTHS, 0, count);
  for (let cast = 0; cast < count; cast++)
    v128.store(spanOf(cast), cells.spanOfSweep(startOf(cast), endOf(cast), halfSizesOf(cast)));
  for (let region = 0; region < regionCount(); region++) {
    const end = keepMeeting(listVisits(count, region));
    for (let at = VISITS; at < end; at += VISIT_BYTES) listMembers(changetype<Visit>(at));
  }
}

function spanOf(cast: i32): usize {
  return SPANS + SPAN_BYTES * cast;
}

/** Returns the end of VISITS. */
function listVisits(count: i32, region: i32): usize {
  let end = VISITS;
  for (let cast = 0; cast < count; cast++) {
    let groups = groupsMeeting(spanOf(cast), region);
    // Nearly every cast meets two at most, so those take no branch.
    end = addVisit(end, cast, region, groups);
    end = addVisit(end, cast, region, (groups &= groups - 1));
    if ((groups &= groups - 1) === 0) continue;
    if (<i32>popcnt(groups) > MOST_GROUPS - 2) store<u8>(cast, UNLISTED, LENGTHS);
    else for (; groups !== 0; groups &= groups - 1) end = addVisit(end, cast, region, groups);
  }
  return end;
}

/** To the first of `groups`, if there is one. Returns the new end. */
function addVisit(end: usize, cast: i32, region: i32, groups: u64): usize {
  changetype<Visit>(end).cast = <u16>cast;
  changetype<Visit>(end).group = <u16>(64 * region + <i32>ctz(groups));
  return end + VISIT_BYTES * <usize>(groups !== 0);
}

/** Drops the visits that meet no member, and returns the new end. */
function keepMeeting(end: usize): usize {
  let kept = VISITS;
  for (let at = VISITS; at < end; at += VISIT_BYTES) {
    const members = membersMeeting(spanOf(changetype<Visit>(at).cast), changetype<Visit>(at).group);
    store<u32>(kept, load<u32>(at));
    kept += VISIT_BYTES * <usize>(members !== 0);
  }
  return kept;
}

function listMembers(visit: Visit): void {
  const cast = <i32>visit.cast;
  let members = membersMeeting(spanOf(cast), visit.group);
  let length = lengthOfList(cast);
  if (length + <i32>popcnt(members) > LONGEST_LIST) length = UNLISTED;
  for (; members !== 0 && length !== UNLISTED; members &= members - 1) {
    const body = bodyOf(visit.group, <i32>ctz(members));
    const row = rowOf(body);
    store<i32>(4 * (LONGEST_LIST * cast + length), body, LISTS);
    // The solver takes a cast that enters a moving body, so the tree's closer look is worth its time.
    length = isSeenMoving(row) ? UNLISTED : length + <i32>mayReach(cast, row);
  }
  store<u8>(cast, length, LENGTHS);
}

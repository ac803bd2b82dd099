// Lists of flights. A loop that keeps some of a list writes every one, and moves on only past those that it keeps.

import { Flight } from './flight';

/** This many flights take each step in turn. Twice as many are no faster. */
export const GROUP = 64;
export const ITEM: usize = 4;
export const LIST_BYTES = (GROUP + 1) * <i32>ITEM;

export function listed(at: usize): Flight {
  return changetype<Flight>(load<usize>(at));
}

/** Returns the list's new end. */
export function append(end: usize, flight: Flight, isKept: bool): usize {
  store<usize>(end, changetype<usize>(flight));
  return end + ITEM * <usize>isKept;
}

// A walk's stack. An entry is a key's bits over a place, so that entries compare as their keys do. No key is negative.

import { MAX_DEPTH } from '../generated';
import { KEYS } from './node';

export const ENTRY_BYTES: usize = 8;
export const STACK_BYTES = <i32>ENTRY_BYTES * 8 * MAX_DEPTH;

export function entryOf(slot: u32, place: u32): u64 {
  return ((<u64>load<u32>(slot << 2, KEYS)) << 32) | place;
}

export function keyAt(entry: usize): f32 {
  return load<f32>(entry, 4);
}

export function placeAt(entry: usize): u32 {
  return load<u32>(entry);
}

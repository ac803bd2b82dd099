/** Added to a whole number under 2^51, it leaves that in the last bits. A conversion would check its range first. */
const TO_LAST_BITS: f64 = 0x18000000000000;

/** A whole number that JavaScript wrote as a float64, signed or not. */
export function loadWord(at: usize): u32 {
  return <u32>reinterpret<u64>(load<f64>(at) + TO_LAST_BITS);
}

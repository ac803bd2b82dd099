/** A whole number that JavaScript wrote as a float64, signed or not. */
export function loadWord(at: usize): u32 {
  return <u32>(<i64>load<f64>(at));
}

/** One of two 32-bit integers, without a branch: where the choice is a toss-up, a wrong guess costs more than this. */
export function select(condition: boolean, ifTrue: number, ifFalse: number): number {
  // A minus sign alone would give -0, which is no integer to the JIT.
  return ifFalse ^ ((ifFalse ^ ifTrue) & (0 - +condition));
}

/**
 * Lets a test be written once and still be exact: it runs in float64 with an error bound, and runs again
 * in BigInt if the bound left any sign in doubt.
 */

/** A sum of products of the inputs. */
export interface Real {
  plus(other: this): this;
  minus(other: this): this;
  times(other: this): this;
  abs(): this;
  /** -1, 0 or 1, exactly. */
  sign(): number;
  /** The quotient, with a relative error below 2^-40. */
  over(divisor: this): number;
}

/** Turns an input into a `Real`. */
export type Lift = (value: number) => Real;

/** Twice the unit roundoff. */
const ROUNDING = 2 ** -52;
/** Covers the rounding of the error bound itself. */
const GROWTH = 1 + 2 ** -48;
/** Covers a product that underflows. */
const UNDERFLOW = 2 ** -1000;
const QUOTIENT_PRECISION = 2 ** -42;

let inDoubt = false;

class Rounded implements Real {
  constructor(
    private readonly value: number,
    private readonly error: number,
  ) {}

  plus(other: this): this {
    return this.rounded(this.value + other.value, this.error + other.error);
  }

  minus(other: this): this {
    return this.rounded(this.value - other.value, this.error + other.error);
  }

  times(other: this): this {
    if (this.isZero()) return this;
    if (other.isZero()) return other;
    const inherited = Math.abs(this.value) * other.error + (Math.abs(other.value) + other.error) * this.error;
    return this.rounded(this.value * other.value, inherited + UNDERFLOW);
  }

  abs(): this {
    return new Rounded(Math.abs(this.value), this.error) as this;
  }

  sign(): number {
    this.requirePrecision(1);
    return Math.sign(this.value);
  }

  over(divisor: this): number {
    this.requirePrecision(QUOTIENT_PRECISION);
    divisor.requirePrecision(QUOTIENT_PRECISION);
    return this.value / divisor.value;
  }

  private rounded(value: number, inherited: number): this {
    return new Rounded(value, (inherited + Math.abs(value) * ROUNDING) * GROWTH) as this;
  }

  private isZero(): boolean {
    return this.value === 0 && this.error === 0;
  }

  /** An overflow fails the comparison too. */
  private requirePrecision(relative: number): void {
    if (!(this.error < Math.abs(this.value) * relative) && !this.isZero()) inDoubt = true;
  }
}

/** `digits` times 2 to the `exponent`. */
class Exact implements Real {
  constructor(
    private readonly digits: bigint,
    private readonly exponent: number,
  ) {}

  plus(other: this): this {
    const exponent = Math.min(this.exponent, other.exponent);
    return new Exact(this.digitsAt(exponent) + other.digitsAt(exponent), exponent) as this;
  }

  minus(other: this): this {
    return this.plus(new Exact(-other.digits, other.exponent) as this);
  }

  times(other: this): this {
    return new Exact(this.digits * other.digits, this.exponent + other.exponent) as this;
  }

  abs(): this {
    return this.digits < 0n ? (new Exact(-this.digits, this.exponent) as this) : this;
  }

  sign(): number {
    return Number(this.digits > 0n) - Number(this.digits < 0n);
  }

  over(divisor: this): number {
    if (this.digits === 0n) return 0;
    // The integer quotient keeps so many bits that cutting it short all but never changes how it rounds.
    const shift = 136 + 4 * (divisor.digits.toString(16).length - this.digits.toString(16).length);
    const quotient = Number((this.digits << BigInt(shift)) / divisor.digits);
    const exponent = this.exponent - divisor.exponent - shift;
    const half = exponent >> 1;
    return quotient * 2 ** half * 2 ** (exponent - half);
  }

  private digitsAt(exponent: number): bigint {
    return this.digits << BigInt(this.exponent - exponent);
  }
}

function liftRounded(value: number): Real {
  return new Rounded(value, 0);
}

/** For what float64 has already failed to settle. */
export function liftExact(value: number): Real {
  let exponent = 0;
  for (; !Number.isInteger(value); exponent -= 16) value *= 2 ** 16;
  return new Exact(BigInt(value), exponent);
}

/** What `compute` gives in exact arithmetic. It may run twice, so it must change nothing, nor call `exactly`. */
export function exactly<Result>(compute: (lift: Lift) => Result): Result {
  inDoubt = false;
  const result = compute(liftRounded);
  return (inDoubt as boolean) ? compute(liftExact) : result;
}

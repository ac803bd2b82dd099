import { isIterable } from './checks.js';

/** For calls that are allowed, but do something other than what they seem to ask. Each warning is given once. */
export class Warnings {
  private readonly given = new Set<string>();

  warn(message: string): void {
    if (this.given.has(message)) return;
    this.given.add(message);
    console.warn(`octohit: ${message}`);
  }

  /** For a list or a matrix that stands where a record of options belongs, and so sets none. */
  expectOptions(method: string, options: object, meant: string): void {
    const isBare = isIterable(options) || 'elements' in options;
    if (isBare && !(meant in options)) this.warn(`${method} ignores a bare list or matrix: pass { ${meant}: … }`);
  }

  /** For fields that a method doesn't read, each with what to do instead. */
  expectNone(method: string, options: object, cures: Readonly<Record<string, string>>): void {
    for (const field in cures) {
      if ((options as Record<string, unknown>)[field] != null) this.warn(`${method} ignores ${field}: ${cures[field]}`);
    }
  }
}

/** Thrown to end a conformance test as skipped. The message says why. */
export class Skip extends Error {}

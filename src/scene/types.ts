/** A non-zero uint32, rising in order of creation. The id of a removed body never names another. */
export type BodyId = number;

/** The id that names no body. */
export const NO_BODY = 0;

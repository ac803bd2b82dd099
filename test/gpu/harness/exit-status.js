/** The exit status of a runtime in which the pattern for tests matched none. */
export const NO_TEST_MATCHES = 4;

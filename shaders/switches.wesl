// Set for each pipeline, so that a kernel carries only the code that its batch needs.

// Whether a cast may have a radius or meet a margin or a mesh with prisms, and whether it may meet a moving body.
override SPHERES: bool = true;
override MOVING: bool = true;
// Whether the CPU settles what is doubtful. If not, the best estimate wins.
override EXACT: bool = true;
// The benchmark turns this on to count the work done.
override COUNT_WORK: bool = false;

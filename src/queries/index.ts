import { findBlockedPoses } from './blocked-poses/query.js';
import { castBuffers } from './cast-buffers/query.js';
import { castSegments } from './cast-segments/query.js';
import { findClearances } from './clearances/query.js';
import { findClosestPoints } from './closest-points/query.js';
import { findContacts } from './contacts/query.js';
import { findContainers } from './containers/query.js';
import { findImpacts } from './impacts/query.js';
import { findIntersections } from './intersections/query.js';
import { findOverlaps } from './overlaps/query.js';

/** The queries that every backend answers, by the names of their methods. */
export const QUERIES = {
  castSegments,
  findOverlaps,
  findClosestPoints,
  findContainers,
  findContacts,
  findIntersections,
  findImpacts,
  findClearances,
  findBlockedPoses,
};

export const ALL_QUERIES = { ...QUERIES, castBuffers };

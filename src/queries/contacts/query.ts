import { AT_REST } from '../pairs/at-rest.js';
import { definePairQuery } from '../pairs/pair-query.js';
import type { PairFilter } from '../pairs/types.js';
import { ContactSolver } from './solver.js';
import type { Contact } from './types.js';

export const findContacts = definePairQuery<PairFilter | undefined, Contact>({
  name: 'contacts',
  stance: AT_REST,
  mode: 'any',
  createSolver: () => new ContactSolver(),
});

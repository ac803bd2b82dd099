import { NEUTRAL } from '../simulation/vessel.js';
import type { Fate, Vessel } from '../simulation/vessel.js';
import { element, setText, showStats, whole } from './dom.js';

const FLEETS = ['Blue', 'Orange'];
const FATES: Record<Fate, string> = { destroyed: 'Destroyed', adrift: 'Drifted off', withdrawn: 'Withdrawn' };

/** The picked ship's shield, hull and systems. */
export function showShipCard(vessel: Vessel | undefined): void {
  const card = element('ship', HTMLElement);
  card.hidden = !vessel;
  if (!vessel) return;
  const { design, team, ship } = vessel;
  card.dataset.team = String(team);
  showStats({
    'ship-name': team === NEUTRAL ? design.name : `${FLEETS[team]} ${design.name.toLowerCase()}`,
    'ship-detail': vessel.fate ? FATES[vessel.fate] : `${whole(design.mesh.triangleCount)} triangles`,
    'ship-hits': String(vessel.hitsTaken),
  });
  const gauges: [string, number][] = ship.systems.map(({ name, health }) => [name, health / vessel.fullSystem]);
  if (team !== NEUTRAL)
    gauges.unshift(['Shield', ship.shield / vessel.fullShield], ['Hull', ship.hull / vessel.fullHull]);

  const list = element('gauges', HTMLElement);
  const template = element('gauge', HTMLTemplateElement);
  if (list.children.length !== gauges.length)
    list.replaceChildren(...gauges.map(() => template.content.cloneNode(true)));
  gauges.forEach(([name, share], index) => {
    const row = list.children[index] as HTMLElement;
    setText(row.children[0], name);
    setText(row.children[1], share > 0 ? `${Math.ceil(100 * share - 1e-9)}%` : 'down');
    row.style.setProperty('--share', share.toFixed(3));
    row.classList.toggle('down', share <= 0);
  });
}

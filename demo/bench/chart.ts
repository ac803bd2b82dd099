import { describeAnswers, figure, leadOf } from './suite/format.js';
import { CONTENDER_LABELS, countedTime, disagreements } from './suite/results.js';
import type { ContenderResult, WorkloadResult } from './suite/results.js';

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** What a reader should know beside the time: octohit's lead, and any answers that differ. */
function remarks(result: ContenderResult, workload: WorkloadResult): HTMLElement[] {
  const lead = leadOf(result, workload);
  const differs = result.error !== undefined || (result.comparison && disagreements(result.comparison) > 0);
  return [
    ...(lead ? [element('p', 'remark', `${lead.ratio.toFixed(2)}× the speed of ${CONTENDER_LABELS[lead.peer]}`)] : []),
    ...(differs ? [element('p', 'remark warning', `Answers: ${describeAnswers(result)}`)] : []),
  ];
}

/** One workload's bars. Their length is speed, so the fastest fills the row. */
export function chartOf(workload: WorkloadResult): HTMLElement {
  const fastest = Math.min(...workload.contenders.map(countedTime).filter((time) => time > 0));
  const rows = workload.contenders.map((result) => {
    const bar = element('div', 'bar');
    bar.style.width = `${(100 * fastest) / countedTime(result) || 0}%`;
    const row = element(
      'li',
      'contender',
      element('span', 'name', CONTENDER_LABELS[result.contender]),
      element('span', 'time', result.timing ? `${figure(result.timing.median)} ms` : 'failed'),
      element('div', 'track', bar),
      ...remarks(result, workload),
    );
    row.dataset.contender = result.contender;
    return row;
  });
  const heading = [element('h2', '', workload.workload), element('p', 'description', workload.description)];
  const chart = element('article', 'panel', ...heading, element('ul', '', ...rows));
  chart.dataset.workload = workload.workload;
  return chart;
}

export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} with the id ${id}`);
  return found;
}

export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Fills in every element whose `data-stat` is one of these names. */
export function showStats(stats: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(stats)) {
    for (const target of document.querySelectorAll(`[data-stat="${name}"]`)) {
      setText(target, typeof value === 'number' ? whole(value) : value);
    }
  }
}

const wholeFormat = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
export const whole = (value: number): string => wholeFormat.format(value);

let noticeTimer = 0;

/** Shows a message over the battle. Only a 'brief' one goes away by itself. */
export function notify(message: string, kind: 'brief' | 'lasting' | 'problem' = 'brief', done?: number): void {
  const notice = element('notice', HTMLElement);
  const progress = element('progress', HTMLProgressElement);
  setText(element('notice-text', HTMLElement), message);
  notice.dataset.kind = kind;
  notice.hidden = false;
  progress.hidden = done === undefined;
  progress.value = done ?? 0;
  clearTimeout(noticeTimer);
  if (kind === 'brief') noticeTimer = window.setTimeout(() => (notice.hidden = true), 10_000);
}

// What every example's page has round its picture.

export function find<Kind extends HTMLElement = HTMLElement>(selector: string): Kind {
  return document.querySelector(selector) as Kind;
}

const figures = new Map<string, HTMLElement>();

/** Shows a live figure under its name. */
export function show(name: string, value: string | number): void {
  let figure = figures.get(name);
  if (!figure) {
    const [term, row] = [document.createElement('dt'), document.createElement('div')];
    figures.set(name, (figure = document.createElement('dd')));
    term.textContent = figure.dataset.stat = name;
    row.append(term, figure);
    find('#figures').append(row);
  }
  figure.textContent = value.toLocaleString('en');
}

export function notify(message: string): void {
  find('#notice').textContent = message;
}

/** Hands over each file that is dropped on the page or chosen with its button, and says why one can't be used. */
export function onFile(open: (file: File) => Promise<void>): void {
  const take = (file: File | undefined): void => {
    if (file) open(file).catch(({ message }: Error) => notify(`Can't use ${file.name}: ${message}.`));
  };
  const chooser = find<HTMLInputElement>('#file');
  find('#open').onclick = () => chooser.click();
  chooser.onchange = () => {
    take(chooser.files?.[0]);
    chooser.value = '';
  };
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
}

/** Calls `frame` with the seconds since the last, and waits for each before the next. */
export function eachFrame(frame: (dt: number) => Promise<void> | void): void {
  let last = performance.now();
  async function next(): Promise<void> {
    const now = performance.now();
    const dt = Math.min((now - last) / 1000, 0.1);
    last = now;
    await frame(dt);
    document.body.dataset.state = 'running';
    requestAnimationFrame(() => void next());
  }
  void next();
}

addEventListener('error', ({ message }) => notify(`Something went wrong: ${message}`));
addEventListener('unhandledrejection', ({ reason }) => notify(`Something went wrong: ${String(reason)}`));

import type { Game } from '../game.js';
import type { Reading } from '../measure/meter.js';
import type { Backend } from '../settings.js';
import type { Load } from '../simulation/battle.js';
import { element, showStats, whole } from './dom.js';

const GRAPH_LENGTH = 60;
const FRAME_BUDGET = 1000 / 60;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const format = (value: number | undefined, write: (value: number) => string): string =>
  value === undefined ? '–' : write(value);
const milliseconds = (value: number | undefined): string =>
  format(value, (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`);

/** The live figures and their graph. */
export class Figures {
  private readonly graph = element('graph', HTMLCanvasElement);
  private history: Reading[] = [];
  /** What the readings in `history` were taken under. */
  private measured: { backend: Backend; load: Load } | undefined;

  constructor(private readonly game: Game) {
    // A paused battle has no next reading to draw it when a sheet opens or the window changes.
    new ResizeObserver(() => this.drawGraph()).observe(this.graph);
  }

  show(reading: Reading | undefined): void {
    const { battle, gpu, meter, paused } = this.game;
    const { totals, world, load } = battle;
    const onGpu = world.backend === 'gpu';
    const caveats = [
      onGpu && gpu?.software ? "The CPU is standing in for a GPU, so these are not a GPU's times." : '',
      meter.timesGpu ? '' : "No GPU timer here: times are the main thread's alone.",
    ];
    showStats({
      backend: onGpu ? 'GPU' : 'CPU',
      adapter: onGpu && gpu ? `${gpu.name}${gpu.software ? ' (software adapter)' : ''}` : 'JavaScript, one thread',
      caveat: caveats.join(' ').trim(),
      // Bare digits, so that a script can read them.
      projectiles: String(battle.projectileCount),
      hits: String(totals.hits),
      ships: String(battle.vessels.length),
      steps: String(totals.steps),
      'shield-hits': String(totals.shieldHits),
      'hull-hits': String(totals.hullHits),
      bounces: String(totals.bounces),
      'blue-score': String(totals.losses[1]),
      'orange-score': String(totals.losses[0]),
      triangles: battle.triangleCount,
    });
    const { backend } = world;
    // A running battle soon replaces the last load's times. A paused one would keep them.
    if (backend !== this.measured?.backend || (paused && load !== this.measured.load)) {
      this.measured = { backend, load };
      this.showReadings([]);
    } else if (reading) {
      this.measured.load = load;
      this.showReadings([...this.history.slice(1 - GRAPH_LENGTH), reading]);
    }
  }

  private showReadings(history: Reading[]): void {
    this.history = history;
    const latest = history.at(-1);
    showStats({
      fps: format(latest?.stepsPerSecond, (rate) => rate.toFixed(rate < 10 ? 1 : 0)),
      'casts-per-second': format(latest?.castsPerSecond, (rate) => compact.format(rate)),
      'collision-time': milliseconds(latest?.collision),
      'drawing-time': milliseconds(latest?.drawing),
      'game-time': milliseconds(latest?.game),
      'main-thread-time': milliseconds(latest?.mainThread),
      'read-back-delay': milliseconds(latest?.readBack),
      rechecked: format(latest?.recheckedShare, (share) => `${(100 * share).toFixed(2)} %`),
    });
    this.drawGraph();
  }

  /** Stacked bars, the newest on the right. */
  private drawGraph(): void {
    const { graph, history } = this;
    const context = graph.getContext('2d');
    if (!context || graph.clientWidth === 0) return;
    const width = (graph.width = graph.clientWidth * devicePixelRatio);
    const height = (graph.height = graph.clientHeight * devicePixelRatio);
    // A rare spike, such as the first frame, runs off the top.
    const totals = history.map(({ collision, game, drawing }) => collision + game + drawing).sort((a, b) => a - b);
    const top = FRAME_BUDGET * Math.ceil((1.15 * totals[Math.floor(0.9 * (totals.length - 1))]) / FRAME_BUDGET);
    showStats({ 'graph-top': history.length > 0 ? `${whole(top)} ms` : '' });
    const style = getComputedStyle(graph);
    const pitch = width / GRAPH_LENGTH;
    history.forEach((reading, index) => {
      let y = height;
      for (const part of ['collision', 'game', 'drawing'] as const) {
        const length = (height * reading[part]) / top;
        context.fillStyle = style.getPropertyValue(`--${part}`);
        context.fillRect(width - (history.length - index) * pitch, (y -= length), 0.72 * pitch, length);
      }
    });
  }
}

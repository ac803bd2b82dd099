import type { Game } from '../game.js';
import type { Reading } from '../measure/meter.js';
import { element, showStats, whole } from './dom.js';

const GRAPH_LENGTH = 60;
const FRAME_BUDGET = 1000 / 60;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const milliseconds = (time: number | undefined): string =>
  time === undefined ? '–' : `${time.toFixed(time < 100 ? 1 : 0)} ms`;

/** The live figures and their graph. */
export class Figures {
  private readonly graph = element('graph', HTMLCanvasElement);
  private history: Reading[] = [];

  constructor(private readonly game: Game) {}

  show(reading: Reading | undefined): void {
    const { battle, gpu, meter } = this.game;
    const { totals, world } = battle;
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
      projectiles: String(battle.combat.projectiles.count),
      hits: String(totals.hits),
      ships: String(battle.vessels.length),
      steps: String(totals.steps),
      'shield-hits': String(totals.shieldHits),
      'hull-hits': String(totals.hullHits),
      bounces: String(totals.bounces),
      'blue-score': String(totals.losses[1]),
      'orange-score': String(totals.losses[0]),
    });
    if (!reading) return;
    const { stepsPerSecond, recheckedShare } = reading;
    showStats({
      fps: stepsPerSecond.toFixed(stepsPerSecond < 10 ? 1 : 0),
      'casts-per-second': compact.format(reading.castsPerSecond),
      'collision-time': milliseconds(reading.collision),
      'drawing-time': milliseconds(reading.drawing),
      'game-time': milliseconds(reading.game),
      'main-thread-time': milliseconds(reading.mainThread),
      'read-back-delay': milliseconds(reading.readBack),
      rechecked: recheckedShare === undefined ? '–' : `${(100 * recheckedShare).toFixed(2)} %`,
      triangles: whole(battle.triangleCount),
    });
    this.history = [...this.history.slice(1 - GRAPH_LENGTH), reading];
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
    showStats({ 'graph-top': `${whole(top)} ms` });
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

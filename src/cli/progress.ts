import { formatCount, formatNumber } from "../core/numbers.js";
import type { Progress } from "../run/generate.js";

const BAR_WIDTH = 24;
const REDRAW_INTERVAL_MS = 100;
const CLEAR_LINE = "\r\u001b[2K";

function formatDuration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Draws a progress bar if `stream` is a TTY. Otherwise it writes only the line that reports a resumed run. */
export function createProgressBar(stream: NodeJS.WriteStream): { update(progress: Progress): void; clear(): void } {
  let startedAt: number | undefined;
  let drawnAt = Number.NEGATIVE_INFINITY;
  return {
    update({ dir, rows, resumed, count }) {
      const now = performance.now();
      if (startedAt === undefined && resumed > 0)
        stream.write(`Resuming ${dir} after ${formatCount(resumed, "row")}.\n`);
      startedAt ??= now;
      if (!stream.isTTY || now - drawnAt < REDRAW_INTERVAL_MS) return;
      drawnAt = now;
      const bar = "█".repeat(Math.round((BAR_WIDTH * rows) / count)).padEnd(BAR_WIDTH, "░");
      const secondsPerRow = (now - startedAt) / 1000 / (rows - resumed);
      const remainingTime = rows > resumed ? `, ${formatDuration((count - rows) * secondsPerRow)} left` : "";
      const line = `${bar} ${formatNumber(rows)} of ${formatNumber(count)}${remainingTime}`;
      stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
    },
    clear() {
      if (stream.isTTY) stream.write(CLEAR_LINE);
    },
  };
}

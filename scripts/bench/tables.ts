import type { Figure } from './measure.js';
import type { Row } from './rows.js';

export interface Line {
  row: Row;
  input: string;
  isLarge: boolean;
  /** Undefined if the earlier build cannot do the work. */
  before: Figure | undefined;
  now: Figure;
}

/** Ten times the input may take about ten times as long. */
const MOST_GROWTH = 11;

const table = (rows: string[][]): string => rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function timeText(milliseconds: number): string {
  const [amount, unit] = milliseconds >= 1000 ? [1e-3, 's'] : milliseconds >= 1 ? [1, 'ms'] : [1e3, 'µs'];
  return `${Number((milliseconds * amount).toPrecision(3))} ${unit}`;
}

const ratioOf = ({ before, now }: Line): number | undefined => before && before.milliseconds / now.milliseconds;

/** As docs/performance.md has it. */
export function figuresTable(lines: Line[], revision: string): string {
  const rows = lines.map((line, at) => [
    lines[at - 1]?.row === line.row ? '' : line.row.name,
    line.input,
    timeText(line.now.milliseconds),
    line.now.megabytes ? `${Math.round(line.now.megabytes)} MB` : '',
    (!line.row.without && ratioOf(line)?.toFixed(2)) || '',
  ]);
  const heads = ['Work', 'Input', 'Time', 'Memory', `Times as fast as \`${revision}\``];
  return table([heads, ['---', '---', '--:', '--:', '--:'], ...rows]);
}

/** Each target, which is for the large input, and each row whose time grows faster than its input. */
export function targetsTable(lines: Line[]): string {
  const rows = lines.flatMap((line) => {
    const { row, isLarge, before, now } = line;
    const small = lines.find((other) => other.row === row) as Line;
    const [ratio = 0, growth] = [ratioOf(line), now.milliseconds / small.now.milliseconds];
    const verdicts: string[][] = [];
    if (isLarge && row.target && before) {
      const times = `${timeText(before.milliseconds)} to ${timeText(now.milliseconds)}`;
      const target = `${row.target} times as fast${row.without ? ' as without' : ''}`;
      verdicts.push([row.name, target, `${ratio.toFixed(2)}, ${times}`, ratio >= row.target ? 'met' : 'MISSED']);
    }
    if (growth > MOST_GROWTH) verdicts.push([row.name, 'about 10 times the time', growth.toFixed(1), 'MISSED']);
    return verdicts;
  });
  return table([['Work', 'Target', 'Measured', 'Verdict'], ['---', '---', '---', '---'], ...rows]);
}

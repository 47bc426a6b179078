import { oneLine } from '../terminal.js';

const PAGE_WIDTH = 100;
/** One very long cell must not push the rest of every row aside. */
const WIDEST_COLUMN = 48;

/** Rows of cells in aligned columns. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach(({ length }, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(length, WIDEST_COLUMN));
    });
  }
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

/** Names that fill lines as a paragraph does. */
export function wrapped(names: readonly string[]): string[] {
  const lines: string[] = [];
  names.forEach((name, at) => {
    const word = oneLine(name) + (at < names.length - 1 ? ',' : '');
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < PAGE_WIDTH) lines[last] += ` ${word}`;
    else lines.push(word);
  });
  return lines;
}

export function section(heading: string, lines: readonly string[]): string {
  return [oneLine(heading), ...lines.map((line) => `  ${line}`)].join('\n');
}

export const page = (sections: readonly (string | false | null)[]): string => sections.filter(Boolean).join('\n\n');

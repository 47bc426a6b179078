import { type ColorChange, type Unequal, unequalPixels } from '../analysis/match/causes.js';
import type { Match } from '../analysis/match/match.js';
import type { Find } from '../analysis/match/survey.js';
import { angleText, counted } from '../diagnostics/words.js';
import { table } from './inspect-text.js';

const MOST_PARTS = 8;

const degrees = (angle: number): string => `${((angle * 360) / 0x10000).toFixed(1)}°`;
/** Rounded down, so that only an exact match has 100%. */
const percent = (part: number, whole: number): string => `${(Math.floor((part * 1000) / whole) / 10).toFixed(1)}%`;

export function matchText({ heading, hotspot, drawn, equal, hidden, unequal }: Match): string {
  const verdict = equal === drawn ? 'Exact' : `Not exact, by ${counted(drawn - equal, 'pixel')}`;
  const uncounted = hidden > 0 ? ` Not counted: ${counted(hidden, 'pixel')}, ignored or outside the screenshot.` : '';
  return [
    `heading ${angleText(heading)} (${degrees(heading)}), hotspot ${hotspot.x},${hotspot.y}`,
    `${verdict}: ${equal} of ${drawn} drawn pixels are equal (${percent(equal, drawn)}).${uncounted}`,
    ...(equal < drawn ? unequalLines(unequal()) : []),
  ].join('\n');
}

function unequalLines({ parts, changes }: Unequal): string[] {
  const listed = (some: ColorChange[]): string =>
    some.map(({ ours, theirs, pixels }) => `${ours} → ${theirs} (${pixels})`).join(', ');
  const rows = parts
    .slice(0, MOST_PARTS)
    .map(({ piece, texture, pixels, drawn, changes }) => [
      `${pixels} of ${drawn}`,
      piece ?? '(no face)',
      texture ?? '(flat colour)',
      listed(changes.slice(0, 2)),
    ]);
  const rest = parts.slice(MOST_PARTS).reduce((sum, { pixels }) => sum + pixels, 0);
  return [
    ...table([['unequal', 'piece', 'texture', 'ours → theirs'], ...rows]).map((row) => `  ${row}`),
    ...(rest > 0 ? [`  and ${counted(rest, 'pixel')} elsewhere`] : []),
    `The commonest changes: ${listed(changes.slice(0, 4))}.`,
  ];
}

export function findsText(found: readonly Find[]): string {
  const tilt = (angle: number): string => (angle === 0 ? '0' : degrees((angle << 16) >> 16));
  const rows = found.map(({ subject, look, hotspot, heading, pitch, bank, drawn, equal, covered }) => [
    `${subject.kind} ${subject.name}`,
    `${hotspot.x},${hotspot.y}`,
    `${look.team ?? '-'}`,
    `${angleText(heading)} (${degrees(heading)})`,
    tilt(pitch),
    tilt(bank),
    `${equal} of ${drawn} (${percent(equal, drawn)})`,
    [
      look.structure && '--structure',
      look.action && `--action ${look.action}`,
      look.tick !== undefined && `--tick ${look.tick}`,
      look.submerged && `--submerged ${look.submerged}`,
      typeof look.pose === 'object' && look.pose.slots?.map(({ piece }) => `(${piece} turned)`).join(' '),
      covered > 0 && `(${counted(covered, 'pixel')} behind another)`,
    ]
      .filter(Boolean)
      .join(' '),
  ]);
  return table([['subject', 'hotspot', 'team', 'heading', 'pitch', 'bank', 'equal', ''], ...rows]).join('\n');
}

export function adviceOn({ drawn, equal }: Match): string {
  return equal < drawn / 2
    ? 'Most pixels differ, so this may not be the place. Check the name and --near, or widen --radius. For a building, try --no-shading and --no-antialias.'
    : 'What is left may be the team colour (--team), the pose (--tick, --action, --pose), a slope (--pitch, --bank) or something in front (--ignore).';
}

/** An item of `found` in `match --json`. */
export function findJson(find: Find): object {
  const { subject, team, hotspot, drawn, equal, hidden, covered, look } = find;
  const [heading, pitch, bank] = [find.heading, find.pitch, find.bank].map(angleText);
  const counts = { drawn, equal, hidden, covered, unequal: unequalPixels(find) };
  return { name: subject.name, kind: subject.kind, team, heading, pitch, bank, hotspot, ...counts, look };
}

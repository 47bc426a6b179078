import { deflateRawSync } from 'node:zlib';
import type { Placed } from '../compare/alignment.js';
import { hasFullPalette } from '../compare/marks.js';
import { counted } from '../diagnostics/words.js';
import { encodePng } from '../formats/png.js';
import { html, type Markup } from './html.js';
import type { PackedNotes } from './report/notes.js';
import type { ComparisonReport, ReportEntry } from './report.js';

type Labels = ComparisonReport['labels'];

/** Causes past these are folded away. */
const CAUSES_SHOWN = 5;

/** The page's script has no other data: report/comparison-data.ts reads this markup. */
export function entryHtml(entry: ReportEntry, labels: Labels): Markup {
  const { status, pixels, message, causes } = entry;
  return html`<article class="entry" data-status="${status}">
    <div class="entry-text">
      <header>
        <span class="badge ${status}">${status}</span> <h3>${nameHtml(entry)}</h3> ${pixels > 0 && html`<span class="entry-count">${counted(pixels, 'pixel')}</span>`}
      </header>
      <p class="message">${message}</p> ${causes.length > 0 && causesHtml(causes.slice(0, CAUSES_SHOWN))}
      ${causes.length > CAUSES_SHOWN && moreCausesHtml(causes.slice(CAUSES_SHOWN))}
    </div>
    ${picturesHtml(entry, labels)}
  </article>`;
}

export function passHtml(entry: ReportEntry): Markup {
  return html`<li data-status="same" title="${entry.message}">${nameHtml(entry)}</li>`;
}

function nameHtml({ name, look }: ReportEntry): Markup {
  return html`${look ? html`<span class="look-name">${look}/</span>` : ''}${name}`;
}

function causesHtml(causes: ReportEntry['causes']): Markup {
  const items = causes.map(
    ({ pixels, text }) => html`<li><b>${counted(pixels, 'pixel')}:</b> <span>${text}</span></li>`,
  );
  return html`<ul class="causes">${items}</ul>`;
}

function moreCausesHtml(causes: ReportEntry['causes']): Markup {
  return html`<details><summary>${counted(causes.length, 'more cause')}</summary>${causesHtml(causes)}</details>`;
}

function picturesHtml({ expected, actual, diff, provenance }: ReportEntry, labels: Labels): Markup | undefined {
  const figures = [
    expected && figureHtml('expected', labels.expected, expected),
    actual && figureHtml('actual', labels.actual, actual),
    diff && figureHtml('diff', 'Diff', { picture: diff, x: 0, y: 0 }),
  ];
  const count = figures.filter(Boolean).length;
  if (count === 0) return undefined;
  return html`<div class="comparison${count === 1 && ' single'}" data-notes="${provenance && packNotes(provenance)}">${figures}</div>`;
}

/** As a PNG, a picture shows without script and can be saved; the script reads its indices from the same bytes. */
function figureHtml(role: string, label: string, { picture, x, y }: Placed): Markup {
  const png = Buffer.from(encodePng(picture)).toString('base64');
  return html`<figure class="plain" data-role="${role}" data-x="${x}" data-y="${y}" data-indexed="${String(hasFullPalette(picture))}">
    <figcaption>${label}</figcaption>
    <img class="ground" loading="lazy" alt="${label}" width="${picture.width}" height="${picture.height}"
      src="data:image/png;base64,${png}">
  </figure>`;
}

function packNotes({ index, ...rest }: NonNullable<ReportEntry['provenance']>): string {
  // Notes are numbered as they are met, so the steps from pixel to pixel repeat, and pack far better than the numbers.
  const steps = Array.from(index, (note, at) => note - (index[at - 1] ?? 0));
  const packed: PackedNotes = { ...rest, steps };
  return deflateRawSync(JSON.stringify(packed)).toString('base64');
}

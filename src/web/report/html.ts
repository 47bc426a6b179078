import { deflateRawSync } from 'node:zlib';
import type { ComparisonReport, ReportEntry } from '../../check/report.js';
import { hasFullPalette, type Placed } from '../../compare/differences.js';
import { counted, grouped } from '../../diagnostics/words.js';
import { base64Png, html, type Markup, masthead, pageHtml } from '../html.js';
import { DIFF_COLORS, type PackedNotes } from './protocol.js';

const FAILURES = ['error', 'changed', 'new', 'obsolete'] as const;

/** One self-contained page: the failures, then what a tolerance let pass, then what is the same. */
export function reportHtml({ title, headline, accept, labels, entries }: ComparisonReport): string {
  const failures = FAILURES.flatMap((status) => entries.filter((entry) => entry.status === status));
  const passes = entries.filter(({ status }) => status === 'same');
  const tolerated = passes.filter(({ pixels }) => pixels > 0);
  const exact = passes.filter(({ pixels }) => pixels === 0);
  const inFull = (group: ReportEntry[]): Markup[] => group.map((entry) => entryHtml(entry, labels));
  const body = html`
    ${masthead(title, summaryHtml(failures, entries.length))}
    ${adviceHtml(headline, failures.length > 0 ? accept : undefined)}
    <div id="toolbar" class="toolbar"></div>
    <main>
      ${failures.length > 0 && sectionHtml('Failed', inFull(failures), legendHtml(failures))}
      ${tolerated.length > 0 && sectionHtml('Within the tolerance', inFull(tolerated), legendHtml(tolerated))}
      ${exact.length > 0 && sectionHtml('Same', html`<ul class="passes">${exact.map(sameHtml)}</ul>`)}
      <div id="no-match"></div>
    </main>
    <footer class="footer">Compared by ta-raster</footer>`;
  return pageHtml('report', title, body);
}

function summaryHtml(failures: ReportEntry[], total: number): Markup {
  if (total === 0) return html`<b class="outcome error">Nothing was compared</b>`;
  if (failures.length === 0) return html`<b class="outcome same">${counted(total, 'picture')} passed</b>`;
  const counts = FAILURES.flatMap((status) => {
    const count = failures.filter((entry) => entry.status === status).length;
    return count === 0 ? [] : ` · ${status === 'error' ? counted(count, status) : `${grouped(count)} ${status}`}`;
  });
  return html`<b class="outcome error">${grouped(failures.length)} of ${counted(total, 'picture')} failed</b>${counts}`;
}

function adviceHtml(headline: string[], accept: string | undefined): Markup | undefined {
  if (headline.length === 0 && accept === undefined) return undefined;
  return html`<aside class="advice">
    ${headline.map((line) => html`<p class="notice warning">${line}</p>`)}
    ${accept !== undefined && html`<div class="accept"><span>To accept the changes</span> <code>${accept}</code><span id="copy"></span></div>`}
  </aside>`;
}

function sectionHtml(title: string, contents: Markup | Markup[], legend?: Markup): Markup {
  return html`<section data-group>
    <div class="section-head"><h2 class="section-title">${title}</h2>${legend}</div>
    ${contents}
  </section>`;
}

function legendHtml(entries: ReportEntry[]): Markup | undefined {
  if (!entries.some(({ diff }) => diff)) return undefined;
  const items = Object.entries(DIFF_COLORS).map(
    ([color, meaning]) => html`<li><i class="swatch" style="--color:${color}"></i>${meaning}</li>`,
  );
  return html`<ul class="legend" aria-label="Colours of a diff">${items}</ul>`;
}

type Labels = ComparisonReport['labels'];

/** Causes past these are folded away. */
const CAUSES_SHOWN = 5;

/** The page's script has no other data: comparison.tsx reads this markup. */
function entryHtml(entry: ReportEntry, labels: Labels): Markup {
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

function sameHtml(entry: ReportEntry): Markup {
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
  return html`<figure class="plain" data-role="${role}" data-x="${x}" data-y="${y}" data-indexed="${String(hasFullPalette(picture))}">
    <figcaption>${label}</figcaption>
    <img class="ground" loading="lazy" alt="${label}" width="${picture.width}" height="${picture.height}"
      src="data:image/png;base64,${base64Png(picture)}">
  </figure>`;
}

function packNotes({ index, ...rest }: NonNullable<ReportEntry['provenance']>): string {
  // Notes are numbered as they are met, so the steps from pixel to pixel repeat, and pack far better than the numbers.
  const steps = Array.from(index, (note, at) => note - (index[at - 1] ?? 0));
  const packed: PackedNotes = { ...rest, steps };
  return deflateRawSync(JSON.stringify(packed)).toString('base64');
}

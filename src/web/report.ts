import { counted, grouped } from '../diagnostics/words.js';
import type { Picture } from '../formats/picture.js';
import { html, type Markup } from './html.js';
import { masthead, pageHtml } from './page.js';
import { DIFF_COLORS } from './report/diff-colors.js';
import { entryHtml, passHtml } from './report-entry.js';

export interface ReportEntry {
  name: string;
  look?: string;
  status: 'same' | 'changed' | 'new' | 'obsolete' | 'error';
  /** How many differ. */
  pixels: number;
  message: string;
  causes: { pixels: number; text: string }[];
  /** Each picture lies at (x, y) on a common canvas, which `diff` fills. All are absent for an exact match. */
  expected?: { picture: Picture; x: number; y: number };
  actual?: { picture: Picture; x: number; y: number };
  diff?: Picture;
  /** For each pixel of a rectangle of the canvas, `index` picks the lines of `notes` that explain it; 0 picks none. */
  provenance?: { x: number; y: number; width: number; height: number; notes: string[][]; index: Uint32Array };
}

export interface ComparisonReport {
  title: string;
  /** Causes that explain many failures. */
  headline: string[];
  /** The command that accepts the new pictures. */
  accept?: string;
  labels: { expected: string; actual: string };
  entries: ReportEntry[];
}

const FAILURES = ['error', 'changed', 'new', 'obsolete'] as const;

/** One self-contained page: the failures, then what a tolerance let pass, then what is the same. */
export function reportHtml({ title, headline, accept, labels, entries }: ComparisonReport): string {
  const failures = FAILURES.flatMap((status) => entries.filter((entry) => entry.status === status));
  const passes = entries.filter(({ status }) => status === 'same');
  const tolerated = passes.filter(({ pixels }) => pixels > 0);
  const exact = passes.filter(({ pixels }) => pixels === 0);
  const inFull = (group: ReportEntry[]): Markup[] => group.map((entry) => entryHtml(entry, labels));
  const body = html`
    ${masthead(title, verdictHtml(failures, entries.length))}
    ${adviceHtml(headline, failures.length > 0 ? accept : undefined)}
    <div id="toolbar" class="toolbar"></div>
    <main>
      ${failures.length > 0 && sectionHtml('Failed', inFull(failures), legendHtml(failures))}
      ${tolerated.length > 0 && sectionHtml('Within the tolerance', inFull(tolerated), legendHtml(tolerated))}
      ${exact.length > 0 && sectionHtml('Same', html`<ul class="passes">${exact.map(passHtml)}</ul>`)}
      <div id="no-match"></div>
    </main>
    <footer class="footer">Compared by ta-raster</footer>`;
  return pageHtml('report', title, body);
}

function verdictHtml(failures: ReportEntry[], total: number): Markup {
  if (total === 0) return html`<b class="verdict error">Nothing was compared</b>`;
  if (failures.length === 0) return html`<b class="verdict same">${counted(total, 'picture')} passed</b>`;
  const counts = FAILURES.flatMap((status) => {
    const count = failures.filter((entry) => entry.status === status).length;
    return count === 0 ? [] : ` · ${status === 'error' ? counted(count, status) : `${grouped(count)} ${status}`}`;
  });
  return html`<b class="verdict error">${grouped(failures.length)} of ${counted(total, 'picture')} failed</b>${counts}`;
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

import { deflateRawSync } from 'node:zlib';
import { hasFullPalette, type Placed } from '../../analysis/compare/differences.js';
import { isWarning } from '../../diagnostics/finding.js';
import { SEVERITIES } from '../../diagnostics/rules.js';
import { counted, grouped, someOf } from '../../diagnostics/words.js';
import type { ComparisonReport, ReportEntry, Role } from '../../tools/check/report.js';
import { base64Png, findingsHtml, html, type Markup, masthead, pageHtml } from '../html.js';
import { DIFF_COLORS, type PackedNotes } from './protocol.js';

const FAILURES = ['error', 'changed', 'blocked', 'new', 'obsolete', 'kept', 'skipped'] as const;

/** The pictures of entries past these are folded away. */
const MOST_OPEN = 30;

type Labels = ComparisonReport['labels'];

interface Section {
  id: string;
  title: string;
  entries: ReportEntry[];
}

/** What the parts of one page share. */
interface Page {
  labels: Labels;
  /** The address of each entry. */
  ids: Map<ReportEntry, string>;
  open: Set<ReportEntry>;
}

/** One self-contained page: a list of the failures, the failures by cause, what a tolerance let pass, and the rest. */
export function reportHtml(report: ComparisonReport): string {
  const { title, headline, footnotes = [], accept, entries, isReview, isOrdered } = report;
  const failures = isOrdered
    ? entries.filter(({ status }) => status !== 'same')
    : FAILURES.flatMap((status) => worstFirst(entries.filter((entry) => entry.status === status)));
  const passes = worstFirst(entries.filter(({ status }) => status === 'same'));
  const tolerated = passes.filter(({ pixels }) => pixels > 0);
  const exact = passes.filter(({ pixels }) => pixels === 0);
  const sections = sectionsOf(failures, isReview ? 'Changes' : 'Failed');
  const listed = [...failures, ...tolerated];
  const page = { labels: distinctLabels(report.labels), ids: idsOf([...listed, ...exact]), open: openEntries(listed) };
  const inFull = ({ id, title, entries }: Section): Markup =>
    sectionHtml(
      id,
      title,
      entries.map((entry) => entryHtml(entry, page)),
      legendHtml(entries),
    );
  const body = html`
    ${masthead(title, summaryHtml(failures, entries.length, isReview))}
    ${adviceHtml(headline, footnotes, failures.length > 0 ? accept : undefined)}
    <div id="toolbar" class="toolbar"></div>
    <main>
      ${failures.length > 1 && overviewHtml(failures, sections, page)}
      ${sections.map(inFull)}
      ${tolerated.length > 0 && inFull({ id: 'tolerated', title: 'Within the tolerance', entries: tolerated })}
      ${exact.length > 0 && sectionHtml('same', 'Same', html`<ul class="passes">${exact.map((entry) => sameHtml(entry, page))}</ul>`)}
      <div id="no-match"></div>
    </main>
    <footer class="footer">Compared by ta-raster</footer>`;
  return pageHtml('report', title, body);
}

const worstFirst = (entries: ReportEntry[]): ReportEntry[] => entries.toSorted((a, b) => b.pixels - a.pixels);
const labelOf = ({ name, look }: ReportEntry): string => (look ? `${look}/${name}` : name);
const hasPictures = ({ expected, actual }: ReportEntry): boolean => expected !== undefined || actual !== undefined;

/** A short page shows every entry, and a long one the worst that have pictures. */
function openEntries(entries: ReportEntry[]): Set<ReportEntry> {
  return new Set(entries.length <= MOST_OPEN ? entries : entries.filter(hasPictures).slice(0, MOST_OPEN));
}

/** Those with a cause of their own come first, since a shared cause needs only one look. */
function sectionsOf(failures: ReportEntry[], plainTitle: string): Section[] {
  const groups = new Map<unknown, ReportEntry[]>();
  for (const entry of failures) {
    const key = entry.group ?? entry;
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  const shared = [...groups.values()].filter(({ length }) => length > 1);
  const own = [...groups.values()].filter(({ length }) => length === 1).flat();
  const sections = shared.map((entries, at) => ({
    id: `cause-${at + 1}`,
    title: entries[0].group?.cause ?? '',
    entries,
  }));
  const title = shared.length === 0 ? plainTitle : 'With a cause of its own';
  return own.length > 0 ? [{ id: 'own', title, entries: own }, ...sections] : sections;
}

/** An address holds the entry's name, so that it outlasts the run. */
function idsOf(entries: ReportEntry[]): Page['ids'] {
  const counts = new Map<string, number>();
  return new Map(
    entries.map((entry) => {
      const id = `entry-${labelOf(entry)
        .replace(/[^\p{L}\p{N}_./-]+/gu, '-')
        .replace(/-$/, '')}`;
      const count = (counts.get(id) ?? 0) + 1;
      counts.set(id, count);
      return [entry, count > 1 ? `${id}~${count}` : id];
    }),
  );
}

/** Two long paths that are cut short would look the same, so the folders that they share go. */
function distinctLabels({ expected, actual }: Labels): Labels {
  const [a, b] = [expected, actual].map((label) => label.split(/(?<=[\\/])(?=.)/));
  const shared = a.slice(0, Math.min(a.length, b.length) - 1).findIndex((part, at) => part !== b[at]);
  const start = shared < 0 ? Math.min(a.length, b.length) - 1 : shared;
  const [first, second] = [a, b].map((parts) => `${start > 0 ? '…/' : ''}${parts.slice(start).join('')}`);
  return { expected: first, actual: second };
}

function summaryHtml(failures: ReportEntry[], total: number, isReview = false): Markup {
  const all = counted(total, 'picture');
  if (total === 0) return html`<b class="outcome error">Nothing was compared</b>`;
  if (failures.length === 0) return html`<b class="outcome same">${all} ${isReview ? 'did not change' : 'passed'}</b>`;
  const counts = FAILURES.flatMap((status) => {
    const count = failures.filter((entry) => entry.status === status).length;
    return count === 0 ? [] : ` · ${status === 'error' ? counted(count, status) : `${grouped(count)} ${status}`}`;
  });
  const verb = isReview ? (failures.length === 1 ? 'differs' : 'differ') : 'failed';
  return html`<b class="outcome error">${grouped(failures.length)} of ${all} ${verb}</b>${counts}`;
}

/** page.tsx sorts the rows by the cells' `data-value`, or else their text. */
function overviewHtml(failures: ReportEntry[], sections: Section[], { ids }: Page): Markup {
  const heads = COLUMNS.map((name) => html`<th scope="col" data-column="${name.toLowerCase()}">${name}</th>`);
  const rows = failures.map((entry) => {
    const { status, pixels, group } = entry;
    const warnings = entry.warnings?.filter(isWarning).length ?? 0;
    return html`<tr data-entry="${ids.get(entry)}">
      <th scope="row"><a href="#${ids.get(entry)}">${nameHtml(entry)}</a></th>
      <td><span class="badge ${status}">${status}</span></td>
      <td data-value="${pixels}">${pixels > 0 && grouped(pixels)}</td>
      <td data-value="${warnings}">${warnings > 0 && html`<span class="badge warning">${warnings}</span>`}</td>
      <td title="${group?.cause}">${group?.cause}</td>
    </tr>`;
  });
  const causes = sections.map(({ id, title, entries }) => {
    const names = someOf(entries.map(labelOf), 3);
    return html`<li><b>${grouped(entries.length)}</b> <a href="#${id}">${title}</a> <span>${names}</span></li>`;
  });
  return html`<nav class="overview" aria-label="Overview">
    ${sections.length > 1 && html`<ul class="groups" aria-label="By cause">${causes}</ul>`}
    <div class="ranking"><table><thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table></div>
  </nav>`;
}

const COLUMNS = ['Picture', 'Status', 'Pixels', 'Warnings', 'Cause'];

function adviceHtml(headline: string[], notes: string[], accept: string | undefined): Markup | undefined {
  if (headline.length + notes.length === 0 && accept === undefined) return undefined;
  return html`<aside class="advice">
    ${headline.map((line) => html`<p class="notice warning">${line}</p>`)}
    ${accept !== undefined && html`<div class="accept"><span>To accept the changes</span> <code>${accept}</code><span id="copy"></span></div>`}
    ${folded(notes, 'note', (lines) => html`${lines.map((line) => html`<p>${line}</p>`)}`)}
  </aside>`;
}

function sectionHtml(id: string, title: string, contents: Markup | Markup[], legend?: Markup): Markup {
  const count = Array.isArray(contents) && contents.length > 1 && counted(contents.length, 'picture');
  return html`<section id="${id}" data-group>
    <div class="section-head"><h2 class="section-title">${title}</h2>${count && html`<span class="section-count">${count}</span>`}${legend}</div>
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

/** Causes and warnings past these are folded away. */
const CAUSES_SHOWN = 5;
const WARNINGS_SHOWN = 3;

/** The page's script has no other data: comparison.tsx reads this markup. */
function entryHtml(entry: ReportEntry, { labels, ids, open }: Page): Markup {
  const { status, pixels, message, causes, group, warnings = [] } = entry;
  const id = ids.get(entry);
  // The faces under a damaged file's pixels are not what is wrong.
  const shown = group?.isFault ? 0 : CAUSES_SHOWN;
  const gravest = warnings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const warned = warnings.filter(isWarning).length;
  return html`<details class="entry" id="${id}" data-status="${status}" data-cause="${group?.cause}"${open.has(entry) && html` open`}>
    <summary>
      <span class="badge ${status}">${status}</span> <h3>${nameHtml(entry)}</h3> ${warned > 0 && html`<span class="badge warning">${counted(warned, 'warning')}</span>`} ${pixels > 0 && html`<span class="entry-count">${counted(pixels, 'pixel')}</span>`}
    </summary>
    <div class="entry-text">
      ${findingsHtml(gravest.slice(0, WARNINGS_SHOWN))}
      ${folded(gravest.slice(WARNINGS_SHOWN), 'more warning', findingsHtml)}
      <p class="message">${message}</p> ${entry.facts && factsHtml(entry.facts)} ${causesHtml(causes.slice(0, shown))}
      ${folded(causes.slice(shown), shown > 0 ? 'more cause' : 'affected face', causesHtml)}
      <p class="entry-links">${group && html`<span>Cause: ${group.cause}</span> `}<a href="#${id}">Link to this</a></p>
    </div>
    ${picturesHtml(entry, labels) ?? filesHtml(entry, labels)}
  </details>`;
}

function factsHtml(facts: Record<string, string | undefined>): Markup {
  const given = Object.entries(facts).filter(([, text]) => text);
  return html`<dl class="facts">${given.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;
}

function folded<Item>(items: Item[], noun: string, list: (items: Item[]) => Markup | false): Markup | false {
  return items.length > 0 && html`<details><summary>${counted(items.length, noun)}</summary>${list(items)}</details>`;
}

/** The files are fetched only once the entry is opened. */
function filesHtml({ files = {} }: ReportEntry, labels: Labels): Markup | undefined {
  const links = Object.entries(files).map(([role, file]) => {
    const [label, url] = [{ ...labels, diff: 'Diff' }[role as Role], encodeURIComponent(file)];
    return html`<a href="${url}">${label}<img class="ground" loading="lazy" alt="" src="${url}"></a>`;
  });
  return links.length > 0 ? html`<div class="files">${links}</div>` : undefined;
}

function sameHtml(entry: ReportEntry, { ids }: Page): Markup {
  return html`<li id="${ids.get(entry)}" data-status="same" title="${entry.message}">${nameHtml(entry)}</li>`;
}

function nameHtml({ name, look }: ReportEntry): Markup {
  return html`${look ? html`<span class="look-name">${look}/</span>` : ''}${name}`;
}

function causesHtml(causes: ReportEntry['causes']): Markup | false {
  const items = causes.map(
    ({ pixels, text }) => html`<li><b>${counted(pixels, 'pixel')}:</b> <span>${text}</span></li>`,
  );
  return items.length > 0 && html`<ul class="causes">${items}</ul>`;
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

import { deflateRawSync } from 'node:zlib';
import { Fragment, type JSX, type RenderableProps } from 'preact';
import { hasFullPalette, type Placed } from '../../analysis/compare/differences.js';
import { isWarning } from '../../diagnostics/finding.js';
import { SEVERITIES } from '../../diagnostics/rules.js';
import { counted, grouped } from '../../diagnostics/words.js';
import { encodeApng } from '../../formats/apng.js';
import type { Picture } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import { groupBy } from '../../model/group-by.js';
import type { ComparisonReport, ReportEntry, ReportGroup } from '../../tools/check/report.js';
import type { Role } from '../../tools/check/result.js';
import { Masthead, pageHtml, pngUrl } from '../html.js';
import { FindingList } from '../widgets/controls.js';
import { DIFF_COLORS, type PackedNotes } from './protocol.js';

const FAILURES = ['error', 'changed', 'blocked', 'new', 'obsolete', 'kept', 'skipped'] as const;

/** The pictures of entries past these are folded away. */
const MOST_OPEN = 30;

type Labels = ComparisonReport['labels'];

interface Section {
  id: string;
  title: string;
  entries: ReportEntry[];
  group?: ReportGroup;
}

/** What the parts of one page share. */
interface Page {
  report: ComparisonReport;
  /** In the order in which they are shown. */
  failures: ReportEntry[];
  labels: Labels;
  /** The address of each entry. */
  ids: Map<ReportEntry, string>;
  open: Set<ReportEntry>;
}

/** One self-contained page: a list of the failures, the failures by cause, what a tolerance let pass, and the rest. */
export function reportHtml(report: ComparisonReport): string {
  const { title, unseen = [], entries, isOrdered } = report;
  const failures = isOrdered
    ? entries.filter(({ status }) => status !== 'same')
    : FAILURES.flatMap((status) => worstFirst(entries.filter((entry) => entry.status === status)));
  const passes = worstFirst(entries.filter(({ status }) => status === 'same'));
  const tolerated = passes.filter(({ pixels }) => pixels > 0);
  const exact = passes.filter(({ pixels }) => pixels === 0);
  const sections = sectionsOf(failures, isOrdered);
  const listed = [...failures, ...tolerated];
  const labels = distinctLabels(report.labels);
  const page = { report, failures, labels, ids: idsOf([...listed, ...exact]), open: openEntries(listed) };
  const inFull = (section: Section): JSX.Element => (
    <Group key={section.id} {...section}>
      {section.entries.map((entry) => (
        <Entry key={page.ids.get(entry)} entry={entry} page={page} />
      ))}
    </Group>
  );
  return pageHtml(
    'report',
    title,
    <>
      <Masthead title={title}>
        <Summary {...page} />
      </Masthead>
      {!isOrdered && <Lead sections={sections} page={page} />}
      <Unseen files={unseen} isAll={failures.length === 0} />
      <Advice {...page} />
      <div id="toolbar" class="toolbar" />
      <main>
        {failures.length > 1 && <Overview {...page} />}
        {sections.map(inFull)}
        {tolerated.length > 0 && inFull({ id: 'tolerated', title: 'Within the tolerance', entries: tolerated })}
        {exact.length > 0 && (
          <Group id="same" title="Same" entries={[]}>
            <Passes entries={exact} page={page} />
          </Group>
        )}
        <div id="no-match" />
      </main>
      <footer class="footer">Compared by ta-raster</footer>
    </>,
  );
}

const worstFirst = (entries: ReportEntry[]): ReportEntry[] => entries.toSorted((a, b) => b.pixels - a.pixels);
const labelOf = ({ name, look }: ReportEntry): string => (look ? `${look}/${name}` : name);
const hasPictures = ({ expected, actual }: ReportEntry): boolean => expected !== undefined || actual !== undefined;

/** A short page shows every entry, and a long one the worst that have pictures. */
function openEntries(entries: ReportEntry[]): Set<ReportEntry> {
  return new Set(entries.length <= MOST_OPEN ? entries : entries.filter(hasPictures).slice(0, MOST_OPEN));
}

/** The rarest causes come first, since a shared one needs only one look. What has no cause to name shares a section. */
function sectionsOf(failures: ReportEntry[], isOrdered = false): Section[] {
  const groups = [...groupBy(failures, (entry) => entry.group ?? entry).values()];
  const isPlain = (entries: ReportEntry[]): boolean => !entries[0].group || (isOrdered && entries.length === 1);
  const plain = groups.filter(isPlain).flat();
  const named = groups.filter((entries) => !isPlain(entries));
  if (!isOrdered) named.sort((a, b) => a.length - b.length);
  const sections = named.map((entries, at) => {
    const [{ group }] = entries;
    return { id: `cause-${at + 1}`, title: group?.cause ?? '', entries, group };
  });
  return plain.length > 0 ? [{ id: 'own', title: 'Failed', entries: plain }, ...sections] : sections;
}

const causesOf = ({ group, alsoIn = [] }: ReportEntry): ReportGroup[] => (group ? [group, ...alsoIn] : []);
const causeText = (entry: ReportEntry): string =>
  causesOf(entry)
    .map(({ cause }) => cause)
    .join(', ');

const NAMES_SHOWN = 8;

/** Each cause with all that it affects, the widest first. */
function Lead({ sections, page }: { sections: Section[]; page: Page }): JSX.Element | null {
  const pairs = page.failures.flatMap((entry) => causesOf(entry).map((group) => ({ group, entry })));
  const causes = [...groupBy(pairs, ({ group }) => group)].sort(([, a], [, b]) => b.length - a.length);
  const items = causes.map(([group, affected]) => {
    const links = affected.map(({ entry }) => (
      <Fragment key={page.ids.get(entry)}>
        <a class="subject" href={`#${page.ids.get(entry)}`}>
          <Name entry={entry} />
        </a>{' '}
      </Fragment>
    ));
    const id = sections.find((section) => section.group === group)?.id ?? page.ids.get(affected[0].entry);
    return (
      <li key={group.cause}>
        <a class="cause" href={`#${id}`}>
          {group.cause}
        </a>{' '}
        <b>{counted(links.length, 'picture')}</b>
        <div class="affected">
          {links.slice(0, NAMES_SHOWN)}
          <Folded count={links.length - NAMES_SHOWN} noun="other">
            {links.slice(NAMES_SHOWN)}
          </Folded>
        </div>
      </li>
    );
  });
  if (items.length === 0) return null;
  return (
    <nav class="lead" aria-label="By cause">
      <ul class="groups framed">{items}</ul>
    </nav>
  );
}

function Unseen({ files, isAll }: { files: string[]; isAll: boolean }): JSX.Element | null {
  if (files.length === 0) return null;
  return (
    <details class="unseen" open={isAll || files.length <= NAMES_SHOWN}>
      <summary>Changed, but showing in no view: {counted(files.length, 'file')}</summary>
      <ul class="unseen-list">
        {files.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </details>
  );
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

function Summary({ failures, report: { entries, isReview } }: Page): JSX.Element {
  const total = entries.length;
  const all = counted(total, 'picture');
  if (total === 0) return <b class="outcome error">Nothing was compared</b>;
  if (failures.length === 0)
    return (
      <b class="outcome same">
        {all} {isReview ? 'did not change' : 'passed'}
      </b>
    );
  const counts = FAILURES.flatMap((status) => {
    const count = failures.filter((entry) => entry.status === status).length;
    return count === 0 ? [] : ` · ${status === 'error' ? counted(count, status) : `${grouped(count)} ${status}`}`;
  });
  const verb = isReview ? (failures.length === 1 ? 'differs' : 'differ') : 'failed';
  return (
    <>
      <b class="outcome error">
        {grouped(failures.length)} of {all} {verb}
      </b>
      {counts}
    </>
  );
}

const COLUMNS = ['Picture', 'Status', 'Pixels', 'Warnings', 'Cause'];

/** page.tsx sorts the rows by the cells' `data-value`, or else their text. */
function Overview({ failures, ids }: Page): JSX.Element {
  const heads = COLUMNS.map((name) => (
    <th key={name} scope="col" data-column={name.toLowerCase()}>
      {name}
    </th>
  ));
  const rows = failures.map((entry) => {
    const { status, pixels } = entry;
    const id = ids.get(entry);
    const warnings = entry.warnings?.filter(isWarning).length ?? 0;
    return (
      <tr key={id} data-entry={id}>
        <th scope="row">
          <a href={`#${id}`}>
            <Name entry={entry} />
          </a>
        </th>
        <td>
          <span class={`badge ${status}`}>{status}</span>
        </td>
        <td data-value={pixels}>{pixels > 0 && grouped(pixels)}</td>
        <td data-value={warnings}>{warnings > 0 && <span class="badge warning">{warnings}</span>}</td>
        <td title={causeText(entry)}>{causeText(entry)}</td>
      </tr>
    );
  });
  return (
    <nav class="overview" aria-label="Overview">
      <div class="ranking framed">
        <table>
          <thead>
            <tr>{heads}</tr>
          </thead>
          <tbody>{rows}</tbody>
        </table>
      </div>
    </nav>
  );
}

function Advice({ failures, report }: Page): JSX.Element | null {
  const { headline, footnotes: notes = [] } = report;
  const accept = failures.length > 0 ? report.accept : undefined;
  if (headline.length + notes.length === 0 && accept === undefined) return null;
  return (
    <aside class="advice">
      {headline.map((line) => (
        <p key={line} class="notice warning">
          {line}
        </p>
      ))}
      {accept !== undefined && (
        <div class="accept framed">
          <span class="muted">To accept the changes</span> <code>{accept}</code>
          <span id="copy" />
        </div>
      )}
      <Folded count={notes.length} noun="note">
        {notes.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Folded>
    </aside>
  );
}

function Group({ id, title, entries, children }: RenderableProps<Section>): JSX.Element {
  return (
    <section id={id} data-group>
      <div class="section-head">
        <h2 class="section-title">{title}</h2>
        {entries.length > 1 && <span class="muted">{counted(entries.length, 'picture')}</span>}
        {entries.some(({ diff }) => diff) && <Legend />}
      </div>
      {children}
    </section>
  );
}

function Legend(): JSX.Element {
  const items = Object.entries(DIFF_COLORS).map(([color, meaning]) => (
    <li key={color}>
      <i class="swatch" style={{ '--color': color }} />
      {meaning}
    </li>
  ));
  return (
    <ul class="legend" aria-label="Colours of a diff">
      {items}
    </ul>
  );
}

/** Causes and warnings past these are folded away. */
const CAUSES_SHOWN = 5;
const WARNINGS_SHOWN = 3;

/** The page's script has no other data: comparison.tsx reads this markup. */
function Entry({ entry, page }: { entry: ReportEntry; page: Page }): JSX.Element {
  const { status, pixels, message, causes, group, warnings = [] } = entry;
  const id = page.ids.get(entry);
  // The faces under a damaged file's pixels are not what is wrong.
  const shown = group?.isFault ? 0 : CAUSES_SHOWN;
  const gravest = warnings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const warned = warnings.filter(isWarning).length;
  return (
    <details
      class="entry framed"
      id={id}
      data-status={status}
      data-cause={causeText(entry)}
      open={page.open.has(entry)}
    >
      <summary>
        <span class={`badge ${status}`}>{status}</span>{' '}
        <h3>
          <Name entry={entry} />
        </h3>{' '}
        {entry.view && <span class="entry-view">{entry.view}</span>}{' '}
        {warned > 0 && <span class="badge warning">{counted(warned, 'warning')}</span>}{' '}
        {pixels > 0 && <span class="muted">{counted(pixels, 'pixel')}</span>}
      </summary>
      <div class="entry-text">
        <FindingList findings={gravest.slice(0, WARNINGS_SHOWN)} />
        <Folded count={gravest.length - WARNINGS_SHOWN} noun="more warning">
          <FindingList findings={gravest.slice(WARNINGS_SHOWN)} />
        </Folded>
        <p class="message">{message}</p> {entry.facts && <Facts facts={entry.facts} />}{' '}
        <Causes causes={causes.slice(0, shown)} />
        <Folded count={causes.length - shown} noun={shown > 0 ? 'more cause' : 'affected face'}>
          <Causes causes={causes.slice(shown)} />
        </Folded>
        <p class="entry-links">
          {group && !entry.facts && <span>Cause: {causeText(entry)}</span>} <a href={`#${id}`}>Link to this</a>
        </p>
      </div>
      {entry.animation && <Animation frames={entry.animation} labels={page.labels} />}
      {hasPictures(entry) || entry.diff ? (
        <Pictures entry={entry} labels={page.labels} />
      ) : (
        <Files entry={entry} labels={page.labels} />
      )}
    </details>
  );
}

function Facts({ facts }: { facts: Record<string, string | undefined> }): JSX.Element {
  const given = Object.entries(facts).filter(([, text]) => text);
  return (
    <dl class="facts">
      {given.map(([label, text]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Folded({ count, noun, children }: RenderableProps<{ count: number; noun: string }>): JSX.Element | null {
  if (count <= 0) return null;
  return (
    <details>
      <summary>{counted(count, noun)}</summary>
      {children}
    </details>
  );
}

/** For a reader who wants less motion, page.tsx folds it. */
function Animation({ frames, labels }: { frames: Picture[]; labels: Labels }): JSX.Element {
  const [{ width, height }] = frames;
  const caption = `${labels.expected} on the left, and ${labels.actual} on the right`.toLowerCase();
  return (
    <details class="animation" open>
      <summary class="animation-head">In motion: {caption}</summary>
      <img
        class="ground"
        alt={caption}
        width={width}
        height={height}
        style={{ '--w': width, '--h': height }}
        src={pngUrl(encodeApng(frames, 1))}
      />
    </details>
  );
}

/** The files are fetched only once the entry is opened. */
function Files({ entry: { files = {} }, labels }: { entry: ReportEntry; labels: Labels }): JSX.Element | null {
  const links = Object.entries(files).map(([role, file]) => {
    const [label, url] = [{ ...labels, diff: 'Diff' }[role as Role], encodeURIComponent(file)];
    return (
      <a key={role} href={url}>
        {label}
        <img class="ground" loading="lazy" alt="" src={url} />
      </a>
    );
  });
  return links.length > 0 ? <div class="files">{links}</div> : null;
}

function Passes({ entries, page: { ids } }: { entries: ReportEntry[]; page: Page }): JSX.Element {
  const items = entries.map((entry) => (
    <li key={ids.get(entry)} id={ids.get(entry)} data-status="same" title={entry.message}>
      <Name entry={entry} />
    </li>
  ));
  return <ul class="passes framed">{items}</ul>;
}

function Name({ entry: { name, look } }: { entry: ReportEntry }): JSX.Element {
  return (
    <>
      {look && <span class="look-name">{look}/</span>}
      {name}
    </>
  );
}

function Causes({ causes }: Pick<ReportEntry, 'causes'>): JSX.Element | null {
  const items = causes.map(({ pixels, text }) => (
    <li key={text}>
      <b>{counted(pixels, 'pixel')}:</b> <span>{text}</span>
    </li>
  ));
  return items.length > 0 ? <ul class="causes">{items}</ul> : null;
}

function Pictures({ entry, labels }: { entry: ReportEntry; labels: Labels }): JSX.Element {
  const { expected, actual, diff, provenance } = entry;
  const isSingle = [expected, actual, diff].filter(Boolean).length === 1;
  return (
    <div class={isSingle ? 'comparison single' : 'comparison'} data-notes={provenance && packNotes(provenance)}>
      {expected && <Figure side="expected" label={labels.expected} placed={expected} />}
      {actual && <Figure side="actual" label={labels.actual} placed={actual} />}
      {diff && <Figure side="diff" label="Diff" placed={{ picture: diff, x: 0, y: 0 }} />}
    </div>
  );
}

/** As a PNG, a picture shows without script and can be saved; the script reads its indices from the same bytes. */
function Figure({ side, label, placed }: { side: Role; label: string; placed: Placed }): JSX.Element {
  const { picture, x, y } = placed;
  return (
    <figure class="plain" data-role={side} data-x={x} data-y={y} data-indexed={String(hasFullPalette(picture))}>
      <figcaption>{label}</figcaption>
      <img
        class="ground"
        loading="lazy"
        alt={label}
        width={picture.width}
        height={picture.height}
        src={pngUrl(encodePng(picture))}
      />
    </figure>
  );
}

function packNotes({ index, ...rest }: NonNullable<ReportEntry['provenance']>): string {
  // Notes are numbered as they are met, so the steps from pixel to pixel repeat, and pack far better than the numbers.
  const steps = [...index].map((note, at) => (at === 0 ? note : note - index[at - 1]));
  const packed: PackedNotes = { ...rest, steps };
  return deflateRawSync(JSON.stringify(packed)).toString('base64');
}

import { Fragment, type JSX } from 'preact';
import { type Finding, isWarning } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { encodePng } from '../../formats/png.js';
import type { GalleryResult } from '../../tools/batch/gallery.js';
import { Masthead, pageHtml, pngUrl } from '../html.js';
import { FindingList } from '../widgets/controls.js';
import type { Links } from './cards.js';
import { type Stat, statsOf, type WeaponFinder } from './stats.js';

/** What the page tells of the source, beyond its pictures. */
interface SourceFacts {
  warnings?: Finding[];
  findWeapon?: WeaponFinder;
}

type CardData = GalleryResult & { stats: Stat[]; links: Links | undefined };

/** More of the source's warnings than this start folded, so that the pictures stay in view. */
const MOST_UNFOLDED = 4;

/** The page that shows a batch's pictures, for the folder that holds them. It is whole without its script. */
export function galleryHtml(results: GalleryResult[], title: string, source: SourceFacts = {}): string {
  const { warnings = [], findWeapon = () => undefined } = source;
  const shown = results.filter(({ status }) => status !== 'removed');
  const common = commonWarnings(shown);
  const said = new Set(common.map(({ message }) => message));
  const ofSource = warnings.filter(({ message }) => !said.has(message));
  const cards = shown.map((result, at): CardData => {
    const { kind, name, definition = {} } = result;
    // A subject's first card speaks for its other looks.
    const isFirst = at === 0 || shown[at - 1].name !== name || shown[at - 1].kind !== kind;
    const stats = isFirst ? statsOf(kind, definition, findWeapon) : [];
    const links = isFirst ? linksOf(result) : undefined;
    return { ...result, stats, links, warnings: result.warnings.filter(({ message }) => !said.has(message)) };
  });
  const looks = [...new Set(cards.map(({ look }) => look))];
  return pageHtml(
    'gallery',
    title,
    <>
      <Masthead title={title}>
        <Summary results={cards} />
      </Masthead>
      <div id="toolbar" class="toolbar" />
      <main id="cards">
        <div id="unknown" />
        {ofSource.length > 0 && <SourceFindings findings={ofSource} />}
        {common.length > 0 && <CommonFindings findings={common} />}
        {looks.map((look) => (
          <LookGrid key={look} look={look} cards={cards.filter((card) => card.look === look)} />
        ))}
        {cards.length === 0 && (
          <div class="empty">
            <h2>No pictures</h2>
            <p>The batch drew nothing.</p>
          </div>
        )}
        <div id="no-match" />
      </main>
      <footer class="footer">Drawn by ta-raster</footer>
    </>,
  );
}

function linksOf({ builds = [], builtBy = [], upgrades, wrecks = [] }: GalleryResult): Links | undefined {
  const links = { builtBy, builds, upgrades: upgrades ? [upgrades] : [], wrecks };
  const given = Object.entries(links).filter(([, names]) => names.length > 0);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

const subjectCount = (results: GalleryResult[]): number => new Set(results.map(({ kind, name }) => kind + name)).size;

/** What is wrong with every picture, such as a missing palette, would hide what is wrong with one. */
function commonWarnings(results: GalleryResult[]): Finding[] {
  const drawn = results.filter(({ status }) => status !== 'error');
  if (subjectCount(drawn) < 2) return [];
  return drawn[0].warnings.filter(({ message }) =>
    drawn.every(({ warnings }) => warnings.some((warning) => warning.message === message)),
  );
}

function CommonFindings({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <aside class={`notice ${findings.some(isWarning) ? 'warning' : 'note'}`}>
      <h2>For every picture</h2>
      <FindingList findings={findings} />
    </aside>
  );
}

/** A unit file that could not be read, or an archive that was skipped, has no card to carry its warning. */
function SourceFindings({ findings }: { findings: Finding[] }): JSX.Element {
  const warnings = findings.filter(isWarning);
  const notes = findings.filter((finding) => !isWarning(finding));
  const counts = [
    warnings.length > 0 && counted(warnings.length, 'warning'),
    notes.length > 0 && counted(notes.length, 'note'),
  ];
  return (
    <details class={`notice ${warnings.length > 0 ? 'warning' : 'note'}`} open={findings.length <= MOST_UNFOLDED}>
      <summary>About the source: {counts.filter(Boolean).join(' and ')}</summary>
      <FindingList findings={[...warnings, ...notes]} />
    </details>
  );
}

/** As in "9 units · 2 units with warnings · 17 pictures · 1 picture not drawn". */
function Summary({ results }: { results: GalleryResult[] }): JSX.Element {
  const byKind = (some: GalleryResult[]): string[] =>
    [...new Set(some.map(({ kind }) => kind))].map((kind) =>
      counted(subjectCount(some.filter((result) => result.kind === kind)), kind),
    );
  const failed = results.filter(({ status }) => status === 'error').length;
  const warned = byKind(results.filter(({ warnings }) => warnings.some(isWarning)));
  const counts = [
    ...byKind(results),
    ...(warned.length > 0 ? [`${warned.join(' and ')} with warnings`] : []),
    counted(results.length - failed, 'picture'),
    ...(failed > 0 ? [`${counted(failed, 'picture')} not drawn`] : []),
  ];
  return (
    <>
      {counts.map((count, at) => (
        <Fragment key={count}>
          {at > 0 && ' · '}
          <span class="count">{count}</span>
        </Fragment>
      ))}
    </>
  );
}

/** Each look has a grid of its own, since its pictures have sizes of their own. */
function LookGrid({ look, cards }: { look: string | null; cards: CardData[] }): JSX.Element {
  const stage = stageFor(cards);
  return (
    <section class="look" data-group style={`--fit-w:${stage.width}px;--fit-h:${stage.height}px`}>
      {look === null ? <h2 class="offscreen">Pictures</h2> : <h2 class="section-title">{look}</h2>}
      <ul class="grid">
        {cards.map((card) => (
          <Card key={card.file} card={card} stage={stage} />
        ))}
      </ul>
    </section>
  );
}

/** The room, in CSS pixels, that every card of a grid gives its picture while pictures are zoomed to fit. */
export interface Stage {
  width: number;
  height: number;
}

const LEAST: Stage = { width: 152, height: 136 };
const MOST_SIDE = 256;

export function stageFor(results: GalleryResult[]): Stage {
  const sideFor = (side: keyof Stage): number =>
    Math.max(LEAST[side], largestOrdinary(results.flatMap((result) => result[side] ?? [])));
  return { width: sideFor('width'), height: sideFor('height') };
}

/** A few giants shrink to fit, rather than leave all other cards nearly empty. */
function largestOrdinary(sides: number[]): number {
  const ordinary = sides.filter((side) => side <= MOST_SIDE);
  return ordinary.length * 2 < sides.length ? MOST_SIDE : ordinary.reduce((most, side) => Math.max(most, side), 0);
}

/** One picture of the gallery. The page's script has no other data: cards.ts reads this markup. */
function Card({ card, stage }: { card: CardData; stage: Stage }): JSX.Element {
  const { name, kind, look, title, description, side, warnings, status, stats, width = 1, height = 1 } = card;
  return (
    <li
      class="card framed"
      data-kind={kind}
      data-look={look ?? ''}
      data-links={card.links && JSON.stringify(card.links)}
      data-stats={stats.length > 0 ? JSON.stringify(stats) : undefined}
      style={`--w:${width};--h:${height}`}
    >
      {status === 'error' ? (
        <button type="button" class="stage failed">
          <b>Not drawn</b> <span>{card.message}</span>
        </button>
      ) : (
        <CardPicture card={card} stage={stage} />
      )}
      <div class="card-text">
        <h3 title={title}>{title || name}</h3>
        <p class="card-names">
          <code>{name}</code> {side !== '' && <span class="side">{side}</span>}
        </p>
        {card.map && <p class="card-names">{mapLine(card.map)}</p>}
        {description !== '' && (
          <p class="description" title={description}>
            {description}
          </p>
        )}
        {warnings.length > 0 && <CardFindings findings={warnings} />}
      </div>
    </li>
  );
}

function mapLine({ size, players }: NonNullable<CardData['map']>): string {
  return players ? `${size} · ${players} ${players === '1' ? 'player' : 'players'}` : size;
}

function CardPicture({ card, stage }: { card: GalleryResult; stage: Stage }): JSX.Element {
  const { name, title, file, preview, width = 1, height = 1 } = card;
  const url = urlOf(file);
  const shrinks = width > stage.width || height > stage.height;
  return (
    <a class={shrinks ? 'stage ground shrinks' : 'stage ground'} href={url}>
      <img
        loading="lazy"
        src={preview ? pngUrl(encodePng(preview)) : url}
        width={width}
        height={height}
        alt={title || name}
      />
    </a>
  );
}

function CardFindings({ findings }: { findings: Finding[] }): JSX.Element {
  const count = findings.filter(isWarning).length;
  const tone = count > 0 ? 'warning' : 'note';
  return (
    <details>
      <summary class={`badge ${tone}`}>{counted(count || findings.length, tone)}</summary>
      <FindingList findings={findings} />
    </details>
  );
}

/** Going through UTF-8 replaces half a surrogate pair as the disk did; `encodeURIComponent` would throw on it. */
function urlOf(file: string): string {
  return Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
}

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { counted } from '../../../diagnostics/words.js';
import type { TextureDescription } from '../../../inspect/subject.js';
import { Choice, FindingList, type Option } from '../../widgets/controls.js';
import type { Frame, ListEntry, PieceEntry, SubjectDetails, SubjectList } from '../protocol.js';
import { rowAfter } from './fields.js';
import { LookPanel } from './look-panel.js';
import type { Answer } from './requests.js';
import { type ChangeView, urlOf, type View, viewAt } from './view.js';

interface PanelsProps {
  view: View;
  change: ChangeView;
  list: SubjectList | undefined;
  entry: ListEntry | undefined;
  frame: Frame | undefined;
  details: Answer<SubjectDetails> | undefined;
}

const NO_DETAILS: SubjectDetails = { findings: [], files: [], pieces: [], textures: [] };

/** The look, the pieces, the textures and the findings, one at a time. */
export function Panels({ view, change, list, entry, frame, details }: PanelsProps): JSX.Element {
  const { findings, files, pieces, textures } = (!details?.error && details?.data) || NO_DETAILS;
  const general = list?.findings ?? [];
  // A look can bring warnings of its own, such as a script's fault in one action.
  const own = without([...findings, ...without(frame?.warnings ?? [], findings)], general);
  const count = own.length + general.length;
  const options: Option<string>[] = [
    ['', 'Look'],
    ['pieces', 'Pieces'],
    ['textures', 'Textures'],
    ['findings', count > 0 ? `Findings ${count}` : 'Findings'],
  ];
  const panel = options.some(([name]) => name === view.panel) ? view.panel : '';
  // Every model has a piece. Without one, an empty panel would claim that there is nothing to show.
  const isUnknown = panel !== '' && pieces.length === 0 && (panel !== 'findings' || count === 0);
  const shown = isUnknown ? 'unknown' : panel;
  const team = Number(frame?.look.team ?? 0);
  const textureList = useMemo(
    () => details && <TextureList {...{ textures, team }} source={details} />,
    [details, team],
  );

  return (
    <aside class="panels">
      <Choice label="Panel" options={options} value={panel} onChange={(to) => change({ panel: to })} />
      <div class="panel">
        {isUnknown && details && <p class="panel-hint">It cannot be loaded.</p>}
        {shown === '' && (
          <LookPanel
            look={view.look}
            start={entry?.look ?? {}}
            frame={frame}
            subjects={list?.subjects}
            onChange={(look) => change({ look })}
          />
        )}
        {shown === 'pieces' && (
          <PieceTree
            pieces={pieces}
            chosen={view.piece}
            pixels={frame?.light?.pixels}
            onChoose={(piece) => change({ piece })}
          />
        )}
        {shown === 'textures' && textureList}
        {shown === 'findings' && <Findings {...{ own, general, files }} />}
      </div>
    </aside>
  );
}

function without(findings: Finding[], others: Finding[]): Finding[] {
  const known = new Set(others.map(({ message }) => message));
  return findings.filter(({ message }) => !known.has(message));
}

function Findings({ own, general, files }: { own: Finding[]; general: Finding[]; files: string[] }): JSX.Element {
  return (
    <>
      {own.length === 0 && files.length > 0 && <p class="panel-hint">Lint finds nothing wrong with it.</p>}
      <FindingList findings={own} />
      {general.length > 0 && <h3>The whole source</h3>}
      <FindingList findings={general} />
      {files.length > 0 && <h3>Its files</h3>}
      {files.map((file) => (
        <p key={file} class="file">
          {file}
        </p>
      ))}
    </>
  );
}

interface PieceTreeProps {
  pieces: PieceEntry[];
  chosen: string;
  /** How many pixels of the picture the chosen piece draws. */
  pixels: number | undefined;
  onChoose(id: string): void;
}

function PieceTree({ pieces, chosen, pixels, onChoose }: PieceTreeProps): JSX.Element {
  const at = pieces.findIndex(({ id }) => id === chosen);
  function walk(event: KeyboardEvent): void {
    if (event.key === 'Escape') onChoose('');
    const to = rowAfter(event, at, pieces.length);
    if (to === undefined || !pieces[to]) return;
    onChoose(pieces[to].id);
    document.getElementById(`piece-${to}`)?.scrollIntoView({ block: 'nearest' });
  }
  return (
    <>
      <p class="panel-hint" role="status">
        {at < 0 || pixels === undefined
          ? 'Choose a piece to highlight it in the picture.'
          : `${chosen} ${pixels > 0 ? `draws ${counted(pixels, 'pixel')}` : 'is not visible'} in this view.`}
      </p>
      <div
        class="pieces"
        role="tree"
        aria-label="Pieces"
        aria-activedescendant={at < 0 ? undefined : `piece-${at}`}
        tabIndex={0}
        onKeyDown={walk}
      >
        {pieces.map(({ id, depth, faces }, row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree takes the keys
          <div
            key={id}
            id={`piece-${row}`}
            class="row piece"
            style={{ '--depth': depth }}
            role="treeitem"
            aria-level={depth + 1}
            aria-selected={row === at}
            onClick={() => onChoose(row === at ? '' : id)}
          >
            <code>{id}</code> <span>{faces > 0 ? counted(faces, 'face') : 'no faces'}</span>
          </div>
        ))}
      </div>
    </>
  );
}

interface TextureListProps {
  textures: TextureDescription[];
  team: number;
  /** The request that gave them. */
  source: { url: string; version: string };
}

function TextureList({ textures, team, source: { url, version } }: TextureListProps): JSX.Element {
  if (textures.length === 0) return <p class="panel-hint">It has no textures.</p>;
  const { name, kind } = viewAt(url);
  function srcOf(texture: TextureDescription): string {
    const frame = texture.kind === 'team' && team < Number(texture.frames) ? team : 0;
    // The server ignores the version, which only makes the browser ask again.
    return urlOf('/texture.png', { name, kind, texture: texture.name, frame, version });
  }
  return (
    <ul class="textures" aria-label="Textures">
      {textures.map((texture) => (
        <li key={texture.name}>
          {texture.kind ? <img src={srcOf(texture)} alt="" loading="lazy" /> : <span class="badge warning">?</span>}
          <code>{texture.name || '""'}</code>
          <p class="file">{factsOf(texture)}</p>
          <p class="file">{texture.file}</p>
        </li>
      ))}
    </ul>
  );
}

function factsOf({ file, kind, width, height, frames, faces }: TextureDescription): string {
  const more = { static: '', team: ', team colour', animated: `, ${counted(Number(frames), 'frame')}` };
  const image = kind ? `${width} × ${height}${more[kind]}` : file ? 'Cannot be used' : 'Not found';
  return `${image} · on ${counted(faces, 'face')}`;
}

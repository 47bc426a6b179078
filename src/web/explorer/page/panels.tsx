import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TextureDescription } from '../../../analysis/inspect/subject.js';
import { type Finding, isWarning } from '../../../diagnostics/finding.js';
import { counted } from '../../../diagnostics/words.js';
import { Choice, type Option } from '../../widgets/controls.js';
import {
  type Frame,
  isBattlefield,
  isFlat,
  type ListEntry,
  type SubjectDetails,
  type SubjectList,
} from '../protocol.js';
import { DrawnImage } from './drawn-image.js';
import { Findings, without } from './findings.js';
import { LookPanel } from './look-panel.js';
import { PieceTree } from './piece-tree.js';
import type { Answer } from './requests.js';
import { type ChangeView, urlOf, type View, viewAt } from './view.js';

interface PanelsProps {
  view: View;
  change: ChangeView;
  list: SubjectList | undefined;
  entry: ListEntry | undefined;
  frame: Frame | undefined;
  details: Answer<SubjectDetails> | undefined;
  /** Those of the picture, if it is this subject's and could be drawn. */
  warnings: Finding[] | undefined;
}

const NO_DETAILS: SubjectDetails = { findings: [], files: [], pieces: [], textures: [], emptyFiles: [] };

/** The look, the pieces, the textures and the findings, one at a time. */
export function Panels({ view, change, list, entry, frame, details, warnings = [] }: PanelsProps): JSX.Element {
  const { findings, files, pieces, textures, emptyFiles } = (!details?.error && details?.data) || NO_DETAILS;
  // A look can bring warnings of its own, such as a script's fault in one action.
  const all = [...findings, ...without(warnings, findings)];
  // What stops a subject from loading is its own, even if the source reports it too.
  const own = files.length > 0 ? without(all, list?.findings ?? []) : all;
  const ofModel: Option<string>[] = [
    ['pieces', 'Pieces'],
    ['textures', 'Textures'],
  ];
  const count = own.filter(isWarning).length;
  const options: Option<string>[] = [
    ['', 'Look'],
    ...(isBattlefield(view.kind) || isFlat(view.kind) ? [] : ofModel),
    ['findings', count > 0 ? `Findings ${count}` : 'Findings'],
  ];
  const panel = options.some(([name]) => name === view.panel) ? view.panel : '';
  // Every subject has a file. Without one, an empty panel would claim that there is nothing to show.
  const isUnknown = panel !== '' && files.length === 0 && panel !== 'findings';
  const shown = isUnknown ? 'unknown' : panel;
  const team = Number(frame?.look.team) || 0;
  const textureList = useMemo(
    () => details && <TextureList {...{ textures, team, emptyFiles }} source={details} />,
    [details, team],
  );

  return (
    <aside class="panels">
      <Choice label="Panel" options={options} value={panel} onChange={(to) => change({ panel: to })} />
      <div class="panel">
        {isUnknown && details && <p class="panel-hint">It cannot be loaded.</p>}
        {shown === '' && <LookPanel {...{ view, frame, list, change }} start={entry?.look ?? {}} />}
        {shown === 'pieces' && <PieceTree {...{ view, pieces, frame, change }} />}
        {shown === 'textures' && textureList}
        {shown === 'findings' && (
          <Findings
            own={files.length + own.length > 0 ? own : undefined}
            general={list?.findings ?? []}
            files={files}
            version={details?.version}
          />
        )}
      </div>
    </aside>
  );
}

interface TextureListProps {
  textures: TextureDescription[];
  team: number;
  emptyFiles: string[];
  /** The request that gave them. */
  source: { url: string; version: string };
}

function TextureList({ textures, team, emptyFiles, source: { url, version } }: TextureListProps): JSX.Element {
  if (textures.length === 0) return <p class="panel-hint">It has no textures.</p>;
  const { name, kind } = viewAt(url);
  function srcOf(texture: TextureDescription): string {
    const frame = texture.kind === 'team' && team < Number(texture.frames) ? team : 0;
    return urlOf('/texture.png', { name, kind, texture: texture.name, frame });
  }
  const missingFirst = textures.toSorted((a, b) => Number(!!a.kind) - Number(!!b.kind));
  const cause = emptyFiles.map((file) => `${file} is empty.`).join(' ');
  return (
    <ul class="textures" aria-label="Textures">
      {missingFirst.map((texture) => (
        <li key={texture.name}>
          {texture.kind ? <DrawnImage url={srcOf(texture)} version={version} /> : <span class="badge warning">?</span>}
          <code>{texture.name || '""'}</code>
          <p class="file">{factsOf(texture)}</p>
          <p class="file">{texture.file ?? cause}</p>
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

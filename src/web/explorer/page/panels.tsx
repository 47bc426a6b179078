import type { JSX } from 'preact';
import type { TextureDescription } from '../../../analysis/inspect/subject.js';
import { hasModel, type Kind } from '../../../assets/kinds.js';
import { isWarning } from '../../../diagnostics/finding.js';
import { counted } from '../../../diagnostics/words.js';
import { Choice, type Option } from '../../widgets/controls.js';
import type { SubjectDetails } from '../protocol.js';
import { DrawnImage } from './drawn-image.js';
import { Findings, without } from './findings.js';
import { LookPanel } from './look-panel.js';
import { PieceTree } from './piece-tree.js';
import { usePage } from './state.js';
import { urlOf } from './view.js';

const NO_DETAILS: SubjectDetails = { findings: [], files: [], pieces: [], textures: [], emptyFiles: [] };
const OF_MODELS: Option<string>[] = [
  ['pieces', 'Pieces'],
  ['textures', 'Textures'],
];

/** The look, the pieces, the textures and the findings, one at a time. */
export function Panels(): JSX.Element {
  const { view, change, list, answer, frame, isDrawn, details } = usePage();
  const known = (!details?.error && details?.data) || NO_DETAILS;
  const { findings, files, pieces } = known;
  // A look can bring warnings of its own, such as a script's fault in one action.
  const all = [...findings, ...without((isDrawn && !answer?.error && frame?.warnings) || [], findings)];
  // What stops a subject from loading is its own, even if the source reports it too.
  const own = files.length > 0 ? without(all, list?.data?.findings ?? []) : all;
  const count = own.filter(isWarning).length;
  const options: Option<string>[] = [
    ['', 'Look'],
    ...(hasModel(view.kind as Kind) ? OF_MODELS : []),
    ['findings', count > 0 ? `Findings ${count}` : 'Findings'],
  ];
  const panel = options.some(([name]) => name === view.panel) ? view.panel : '';

  function contents(): JSX.Element | undefined {
    if (panel === '') return <LookPanel />;
    if (panel === 'findings') return <Findings own={files.length + own.length > 0 ? own : undefined} files={files} />;
    // Every subject has a file. Without one, an empty panel would claim that there is nothing to show.
    if (files.length === 0) return details && <p class="panel-hint">It cannot be loaded.</p>;
    return panel === 'pieces' ? <PieceTree pieces={pieces} /> : <TextureList {...known} />;
  }

  return (
    <aside class="panels">
      <Choice label="Panel" options={options} value={panel} onChange={(to) => change({ panel: to })} />
      <div class="panel">{contents()}</div>
    </aside>
  );
}

function TextureList({ textures, emptyFiles }: SubjectDetails): JSX.Element {
  const { view, frame, details } = usePage();
  if (textures.length === 0) return <p class="panel-hint">It has no textures.</p>;
  const team = Number(frame?.look.team) || 0;
  function imageOf({ name, kind, frames }: TextureDescription): JSX.Element {
    if (!kind) return <span class="badge warning">?</span>;
    const shown = { texture: name, frame: kind === 'team' && team < Number(frames) ? team : 0 };
    return (
      <DrawnImage
        url={urlOf('/texture.png', { name: view.name, kind: view.kind, ...shown })}
        version={details?.version}
      />
    );
  }
  const missingFirst = textures.toSorted((a, b) => Number(!!a.kind) - Number(!!b.kind));
  const cause = emptyFiles.map((file) => `${file} is empty.`).join(' ');
  return (
    <ul class="textures" aria-label="Textures">
      {missingFirst.map((texture) => (
        <li key={texture.name}>
          {imageOf(texture)}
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

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { Choice, type Option } from '../../widgets/controls.js';
import { FindingList } from '../../widgets/finding-list.js';
import type { Frame, ListEntry, SubjectDetails, SubjectList } from '../protocol.js';
import { LookPanel } from './look-panel.js';
import { PieceTree } from './piece-tree.js';
import type { Answer } from './requests.js';
import { TextureList } from './texture-list.js';
import type { ChangeView } from './use-view.js';
import type { View } from './view.js';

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

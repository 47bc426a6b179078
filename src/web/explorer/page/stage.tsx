import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { LIMITS } from '../../../diagnostics/limits.js';
import { grouped } from '../../../diagnostics/words.js';
import { CopyButton, IconButton } from '../../widgets/controls.js';
import { ZoomChoice } from '../../widgets/viewer.js';
import { type Cycle, type Frame, type LookText, labelOf, type SubjectList } from '../protocol.js';
import { connection } from './connection.js';
import { Busy } from './fields.js';
import { MapView } from './map-view.js';
import { PictureView } from './picture-view.js';
import { type Answer, saveAs } from './requests.js';
import { builtInPlay, Timeline } from './timeline.js';
import { type ChangeView, replacing, urlOf, type View } from './view.js';

const ZOOMS = [1, 2, 4, 8];

interface StageProps {
  view: View;
  change: ChangeView;
  /** The view's, at the tick that is playing. */
  look: LookText;
  answer: Answer<Frame> | undefined;
  /** The subject that the answer is about. */
  subject: { name: string; kind: string };
  cycle: Answer<Cycle> | undefined;
  connected: boolean;
  list: SubjectList | undefined;
  /** Whether the answer is of an earlier look, or of earlier files. */
  isBehind: boolean;
}

/** The picture, with all that goes above and below it. */
export function Stage({
  view,
  change,
  look,
  answer,
  subject,
  cycle,
  connected,
  list,
  isBehind,
}: StageProps): JSX.Element {
  const { name, kind } = subject;
  const frame = answer?.data;
  const isInParts = frame?.png === '';
  const zoom = (!frame?.disabled.zoom && Number(view.look.zoom)) || 'fit';
  const steps = [...new Set([...ZOOMS, ...(zoom === 'fit' ? [] : [zoom])])].sort((a, b) => a - b);
  const shown = { ...frame?.chosen, ...look };
  const togglePlay = (): void =>
    change({
      play: view.play ? '' : '1',
      look: { action: shown.action ?? '', tick: shown.tick ?? '', built: builtInPlay(view.look) ?? '' },
    });
  const warning = connected ? frame && warningOf(frame, list?.findings ?? []) : connection.lost;
  const shared = {
    subject: { name, kind },
    change,
    togglePlay,
    version: answer?.version,
    stale: answer?.error !== undefined,
  };
  const problem = (
    <>
      {isBehind && connected && <Busy />}
      <Problem error={answer?.error} warning={warning} />
    </>
  );

  return (
    <main class="stage" aria-busy={isBehind}>
      {list?.lack && <Lack problem={list.lack} />}
      <header>
        <div class="stage-title">
          <h2>{frame?.title || name || view.name}</h2>
          <p>
            <code>{name}</code> {[kind, frame?.description].filter(Boolean).map((fact) => ` · ${fact}`)}
          </p>
        </div>
        {!isInParts && (
          <fieldset disabled={!!frame?.disabled.zoom} title={frame?.disabled.zoom}>
            <ZoomChoice
              steps={steps}
              value={zoom}
              onChange={(to) => change({ look: { zoom: to === 'fit' ? '' : String(to) } })}
            />
          </fieldset>
        )}
      </header>
      {isInParts ? (
        <MapView key={`${kind}/${name}`} {...shared} frame={frame} at={view.at}>
          {problem}
        </MapView>
      ) : (
        <PictureView {...shared} {...{ frame, zoom }}>
          {problem}
        </PictureView>
      )}
      {frame?.showcase && <p class="caption">{choiceText(frame.showcase)}</p>}
      {frame?.overridden && <Overridden written={frame.overridden} change={change} />}
      {view.kind !== 'menu' && (
        <Timeline {...{ view, shown, cycle, change, togglePlay }} disabled={frame?.disabled.action} />
      )}
      <Exports subject={subject} frame={answer?.error ? undefined : frame} isBehind={isBehind} />
    </main>
  );
}

function choiceText({ setting, land, pose, reason }: NonNullable<Frame['showcase']>): string {
  return `Setting: ${setting}. ${land ? `Land: ${land}. ` : ''}${pose ? `Pose: ${pose}, since ${reason}.` : 'Pose: as you set it.'}`;
}

export function SourcesButton({ label }: { label: string }): JSX.Element | null {
  if (!connection.files) return null;
  return (
    <button type="button" class="button" onClick={connection.files.showSources}>
      {label}
    </button>
  );
}

function Lack({ problem }: { problem: string }): JSX.Element {
  return (
    <div class="notice warning stage-note">
      <p title={problem}>
        <b>The game seems to be missing.</b> {problem} {!connection.files && 'Give it with --game.'}
      </p>
      <SourcesButton label="Add the game" />
    </div>
  );
}

function Overridden({ written, change }: { written: LookText; change: ChangeView }): JSX.Element | null {
  const values = Object.entries(written).map(([key, text]) => `${labelOf(key)} ${text}`);
  if (values.length === 0) return null;
  return (
    <div class="notice note stage-note" role="status">
      <p>{`The controls override the scene's file, which has ${values.join(' and ')}.`}</p>
      <button type="button" class="button" onClick={() => change({ play: '', at: '', look: replacing(written, {}) })}>
        Follow the file
      </button>
    </div>
  );
}

function Exports({
  subject: { name, kind },
  frame,
  isBehind,
}: Pick<StageProps, 'subject' | 'isBehind'> & { frame?: Frame }): JSX.Element {
  const [failure, setFailure] = useState<string>();
  useLayoutEffect(() => setFailure(undefined), [frame]);
  const format = frame?.file?.endsWith('.pcx') ? 'pcx' : 'png';

  async function download(): Promise<void> {
    const response = await connection
      .fetch(urlOf(`/picture.${format}`, { name, kind, ...frame?.look }))
      .catch(() => {});
    if (response?.ok) saveAs(await response.blob(), frame?.file as string);
    else setFailure((await response?.text()) ?? connection.lost);
  }

  const reason = frame && !frame.file ? tooLargeText(frame) : failure;
  return (
    <>
      <fieldset class="exports" disabled={!frame || isBehind}>
        <input class="command" aria-label="Command" readOnly value={frame?.command ?? ''} />
        <CopyButton text={frame?.command ?? ''} label="Copy command" />
        <CopyButton
          text={frame?.override ?? ''}
          label="Copy override"
          title={'This look, as an item for "overrides" in ta-raster.json'}
        />
        <button type="button" class="button" disabled={!frame?.file} onClick={download}>
          {`Download ${format.toUpperCase()}`}
        </button>
      </fieldset>
      {reason && <p class="caption download-reason">{reason}</p>}
    </>
  );
}

function tooLargeText({ png }: Frame): string {
  const advice = png === '' ? 'Zoom in and press Crop, or choose Preview' : 'Choose a lower zoom';
  return `A download can be at most ${grouped(LIMITS.exploredSide.most)} pixels on a side. ${advice}. The command has no such limit.`;
}

/** What a file that is still being written causes, short of stopping the picture. */
const DAMAGE = /^(damaged|unreadable)-|^text-syntax$/;
/** What a scene or a control asks for, and the picture lacks. */
const UNMET = /^(missing-(unit|feature|weapon|sprite|model|page)|bad-placement|unmatched-piece)$/;
const MOST_UNMET = 4;
const NOTHING_SHOWS = 'Nothing shows in this pose. Try an action or another tick, or show a piece under Pieces.';

/** Why the picture may not be what the user expects, a line for each reason. */
function warningOf({ warnings, notices, disabled }: Frame, sourceFindings: Finding[]): string {
  const archives = sourceFindings.filter(({ rule }) => rule === 'damaged-archive');
  const damage = [...warnings, ...archives].find(({ rule }) => DAMAGE.test(rule));
  const empty = warnings.find(({ rule }) => rule === 'empty-picture');
  // For a model, the finding's advice is about flags.
  const ofEmpty = empty && (disabled.heading ? empty.message : NOTHING_SHOWS);
  const unmet = warnings.filter(({ rule }) => UNMET.test(rule)).map(({ message }) => message);
  const others = unmet.length > MOST_UNMET && `Findings has ${grouped(unmet.length - MOST_UNMET)} more.`;
  return [damage?.message, ...notices, ...unmet.slice(0, MOST_UNMET), others, ofEmpty].filter(Boolean).join('\n');
}

interface ProblemProps {
  /** Why there is no picture. */
  error: string | undefined;
  warning: string | undefined;
}

/** The most serious reason not to trust the picture, if there is one. A warning can be dismissed until it recurs. */
function Problem({ error, warning }: ProblemProps): JSX.Element | null {
  const [dismissed, setDismissed] = useState(false);
  useLayoutEffect(() => setDismissed(false), [warning]);
  if (!error && (!warning || dismissed)) return null;
  return (
    <div class={error ? 'notice error' : 'notice warning'}>
      <p role="alert">{error ?? warning}</p>
      {!error && <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(true)} />}
    </div>
  );
}

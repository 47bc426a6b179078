import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { CopyButton, IconButton } from '../../widgets/controls.js';
import { ZoomChoice } from '../../widgets/viewer.js';
import type { Cycle, Frame, LookText } from '../protocol.js';
import { MapView } from './map-view.js';
import { PictureView } from './picture-view.js';
import type { Answer } from './requests.js';
import { Timeline } from './timeline.js';
import { type ChangeView, urlOf, type View } from './view.js';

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
  sourceFindings?: Finding[];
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
  sourceFindings = [],
}: StageProps): JSX.Element {
  const { name, kind } = subject;
  const frame = answer?.data;
  const isInParts = frame?.png === '';
  const zoom = (!frame?.disabled.zoom && Number(view.look.zoom)) || 'fit';
  const steps = [...new Set([...ZOOMS, ...(zoom === 'fit' ? [] : [zoom])])].sort((a, b) => a - b);
  const shown = { ...frame?.chosen, ...look };
  const togglePlay = (): void =>
    change({ play: view.play ? '' : '1', look: { action: shown.action ?? '', tick: shown.tick ?? '' } });
  const warning = connected ? frame && warningOf(frame, sourceFindings) : STOPPED;
  const shared = {
    subject: { name, kind },
    change,
    togglePlay,
    version: answer?.version,
    stale: answer?.error !== undefined,
  };
  const problem = <Problem error={answer?.error} warning={warning} />;

  return (
    <main class="stage">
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
      {view.kind !== 'menu' && (
        <Timeline {...{ view, shown, cycle, change, togglePlay }} disabled={frame?.disabled.action} />
      )}
      <Exports subject={subject} frame={answer?.error ? undefined : frame} />
    </main>
  );
}

function choiceText({ setting, pose, reason }: NonNullable<Frame['showcase']>): string {
  return `Setting: ${setting}. ${pose ? `Pose: ${pose}, since ${reason}.` : 'Pose: as you set it.'}`;
}

function Exports({ subject: { name, kind }, frame }: Pick<StageProps, 'subject'> & { frame?: Frame }): JSX.Element {
  const format = frame?.file?.endsWith('.pcx') ? 'pcx' : 'png';
  const href = frame?.file && urlOf(`/picture.${format}`, { name, kind, ...frame.look });
  const tooLarge = frame && !href ? 'Too large for the explorer to download. Use the command.' : undefined;
  return (
    <fieldset class="exports" disabled={!frame}>
      <input class="command" aria-label="Command" readOnly value={frame?.command ?? ''} />
      <CopyButton text={frame?.command ?? ''} label="Copy command" />
      <a class="button" href={href} download={frame?.file} aria-disabled={!href} title={tooLarge}>
        {`Download ${format.toUpperCase()}`}
      </a>
    </fieldset>
  );
}

const STOPPED = 'ta-raster serve has stopped. Start it again, and this page will carry on.';
/** What a file that is still being written causes, short of stopping the picture. */
const DAMAGE = /^(damaged|unreadable)-|^text-syntax$/;
const NOTHING_SHOWS = 'Nothing shows in this pose. Try an action or another tick, or show a piece under Pieces.';

/** Why the picture may not be what the user expects, a line for each reason. */
function warningOf({ warnings, notices, disabled }: Frame, sourceFindings: Finding[]): string {
  const archives = sourceFindings.filter(({ rule }) => rule === 'damaged-archive');
  const damage = [...warnings, ...archives].find(({ rule }) => DAMAGE.test(rule));
  const empty = warnings.find(({ rule }) => rule === 'empty-picture');
  // For a model, the finding's advice is about flags.
  const ofEmpty = empty && (disabled.heading ? empty.message : NOTHING_SHOWS);
  return [damage?.message, ...notices, ofEmpty].filter(Boolean).join('\n');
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

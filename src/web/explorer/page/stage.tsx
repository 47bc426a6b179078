import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { CopyButton, IconButton } from '../../widgets/controls.js';
import { ZoomChoice } from '../../widgets/viewer.js';
import type { Frame, LookText } from '../protocol.js';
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
  connected,
  sourceFindings = [],
}: StageProps): JSX.Element {
  const { name, kind } = subject;
  const frame = useOwnFrame(`${kind}/${name}`, answer);
  const zoom = Number(view.look.zoom) || 'fit';
  const steps = [...new Set([...ZOOMS, ...(zoom === 'fit' ? [] : [zoom])])].sort((a, b) => a - b);
  const togglePlay = (): void => change(view.play ? { play: '', look: { tick: look.tick } } : { play: '1' });
  const archives = sourceFindings.filter(({ rule }) => rule === 'damaged-archive');

  return (
    <main class="stage">
      <header>
        <div class="stage-title">
          <h2>{frame?.title || name || view.name}</h2>
          <p>
            <code>{name}</code> {[kind, frame?.description].filter(Boolean).map((fact) => ` · ${fact}`)}
          </p>
        </div>
        <ZoomChoice
          steps={steps}
          value={zoom}
          onChange={(to) => change({ look: { zoom: to === 'fit' ? '' : String(to) } })}
        />
      </header>
      <PictureView
        {...{ subject, frame, zoom, change, togglePlay }}
        version={answer?.version}
        stale={answer?.error !== undefined}
      >
        <Problem error={answer?.error} connected={connected} warnings={[...(frame?.warnings ?? []), ...archives]} />
      </PictureView>
      <Timeline {...{ view, look, change, togglePlay }} disabled={frame?.disabled.action} />
      <Exports subject={subject} frame={answer?.error ? undefined : frame} />
    </main>
  );
}

/** After a failure, a subject's last good picture stays in sight, but never another subject's. */
function useOwnFrame(subject: string, answer: Answer<Frame> | undefined): Frame | undefined {
  const owner = useRef('');
  if (answer && !answer.error) owner.current = subject;
  return owner.current === subject ? answer?.data : undefined;
}

function Exports({ subject: { name, kind }, frame }: Pick<StageProps, 'subject'> & { frame?: Frame }): JSX.Element {
  const href = frame?.file && urlOf('/picture.png', { name, kind, ...frame.look });
  const tooLarge = frame && !href ? 'Too large for the explorer at this zoom. Use the command.' : undefined;
  return (
    <fieldset class="exports" disabled={!frame}>
      <input class="command" aria-label="Command" readOnly value={frame?.command ?? ''} />
      <CopyButton text={frame?.command ?? ''} label="Copy command" />
      <a class="button" href={href} download={frame?.file} aria-disabled={!href} title={tooLarge}>
        Download PNG
      </a>
    </fieldset>
  );
}

const STOPPED = 'ta-raster serve has stopped. Start it again, and this page will carry on.';
/** What a file that is still being written causes, short of stopping the picture. */
const DAMAGE = /^(damaged|unreadable)-|^text-syntax$/;

interface ProblemProps {
  /** Why there is no picture. */
  error: string | undefined;
  connected: boolean;
  warnings: Finding[];
}

/** The most serious reason not to trust the picture, if there is one. A warning can be dismissed until it recurs. */
function Problem({ error, connected, warnings }: ProblemProps): JSX.Element | null {
  const warning = connected ? warnings.find(({ rule }) => DAMAGE.test(rule))?.message : STOPPED;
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

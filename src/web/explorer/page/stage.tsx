import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { LIMITS } from '../../../diagnostics/limits.js';
import { grouped } from '../../../diagnostics/words.js';
import { Button, Byline, CopyButton, IconButton } from '../../widgets/controls.js';
import { ZoomChoice } from '../../widgets/viewer.js';
import { type Frame, labelOf } from '../protocol.js';
import { connection } from './connection.js';
import { Busy } from './fields.js';
import { MapView } from './map-view.js';
import { PictureView } from './picture-view.js';
import { saveAs } from './requests.js';
import { usePage } from './state.js';
import { Timeline } from './timeline.js';
import { replacing, urlOf } from './view.js';

const ZOOMS = [1, 2, 4, 8];

/** The picture, with all that goes above and below it. */
export function Stage(): JSX.Element {
  const { view, change, frame, drawn, list, connected, isBehind } = usePage();
  const { name, kind } = drawn;
  const isInParts = frame?.png === '';
  const zoom = (!frame?.disabled.zoom && Number(view.look.zoom)) || 'fit';
  const steps = [...new Set([...ZOOMS, ...(zoom === 'fit' ? [] : [zoom])])].sort((a, b) => a - b);
  const setZoom = (to: typeof zoom): void => change({ look: { zoom: to === 'fit' ? '' : String(to) } });
  const problem = (
    <>
      {isBehind && connected && <Busy />}
      <Problem />
    </>
  );

  return (
    <main class="stage" aria-busy={isBehind}>
      {list?.data?.lack && <Lack problem={list.data.lack} />}
      <header>
        <div class="stage-title">
          <h2>{frame?.title || name || view.name}</h2>
          <Byline name={name} facts={[kind, frame?.description]} />
        </div>
        {!isInParts && (
          <fieldset disabled={!!frame?.disabled.zoom} title={frame?.disabled.zoom}>
            <ZoomChoice steps={steps} value={zoom} onChange={setZoom} />
          </fieldset>
        )}
      </header>
      {isInParts ? (
        <MapView key={`${kind}/${name}`} frame={frame} notice={problem} />
      ) : (
        <PictureView zoom={zoom} notice={problem} />
      )}
      {frame?.showcase && <p class="caption">{choiceText(frame.showcase)}</p>}
      <Overridden />
      {view.kind !== 'menu' && <Timeline />}
      <Exports />
    </main>
  );
}

function choiceText({ setting, land, pose, reason }: NonNullable<Frame['showcase']>): string {
  return `Setting: ${setting}. ${land ? `Land: ${land}. ` : ''}${pose ? `Pose: ${pose}, since ${reason}.` : 'Pose: as you set it.'}`;
}

function Lack({ problem }: { problem: string }): JSX.Element {
  return (
    <div class="notice warning stage-note">
      <p title={problem}>
        <b>The game seems to be missing.</b> {problem} {!connection.files && 'Give it with --game.'}
      </p>
      {connection.files && <Button label="Add the game" onClick={connection.files.showSources} />}
    </div>
  );
}

function Overridden(): JSX.Element | null {
  const { frame, change } = usePage();
  const written = frame?.overridden ?? {};
  const values = Object.entries(written).map(([key, text]) => `${labelOf(key)} ${text}`);
  if (values.length === 0) return null;
  return (
    <div class="notice note stage-note" role="status">
      <p>{`The controls override the scene's file, which has ${values.join(' and ')}.`}</p>
      <Button label="Follow the file" onClick={() => change({ play: '', at: '', look: replacing(written, {}) })} />
    </div>
  );
}

function Exports(): JSX.Element {
  const { answer, drawn, isBehind } = usePage();
  const frame = answer?.error ? undefined : answer?.data;
  const [failure, setFailure] = useState<string>();
  useLayoutEffect(() => setFailure(undefined), [frame]);
  const format = frame?.file?.endsWith('.pcx') ? 'pcx' : 'png';

  async function download(): Promise<void> {
    const response = await connection.fetch(urlOf(`/picture.${format}`, { ...drawn, ...frame?.look })).catch(() => {});
    if (response?.ok) saveAs(await response.blob(), frame?.file as string);
    else setFailure((await response?.text()) ?? connection.lost);
  }

  const reason = frame && !frame.file ? tooLargeText(frame) : failure;
  return (
    <>
      <fieldset class="exports" disabled={!frame || isBehind}>
        <input class="value-box command" aria-label="Command" readOnly value={frame?.command ?? ''} />
        <CopyButton text={frame?.command ?? ''} label="Copy command" />
        <CopyButton
          text={frame?.override ?? ''}
          label="Copy override"
          title={'This look, as an item for "overrides" in ta-raster.json'}
        />
        <Button label={`Download ${format.toUpperCase()}`} disabled={!frame?.file} onClick={download} />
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

/** The most serious reason not to trust the picture, if there is one. A warning can be dismissed until it recurs. */
function Problem(): JSX.Element | null {
  const { answer, frame, list, connected } = usePage();
  const error = answer?.error;
  const warning = connected ? frame && warningOf(frame, list?.data?.findings ?? []) : connection.lost;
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

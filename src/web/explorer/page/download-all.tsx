import { fromBase64 } from '@exodus/bytes/base64.js';
import { Zip, ZipPassThrough } from 'fflate';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { counted, grouped } from '../../../diagnostics/words.js';
import { Choice, Dialog, type Option, Toggle } from '../../widgets/controls.js';
import { type Files, keyOf, type ListEntry, type LookText } from '../protocol.js';
import { ask, saveAs } from './requests.js';
import { builtAt } from './timeline.js';
import { type ChangeView, lookOfAnother, urlOf, type View } from './view.js';

const FORMATS: Option<string>[] = [
  ['png', 'PNG'],
  ['pcx', 'PCX'],
  ['gaf', 'Buttons'],
];

const USES: Record<string, string> = {
  png: 'For a wiki, a forum or a website.',
  pcx: "In the game's palette. Build pictures go into a mod's unitpics folder, and are the Showcase view at 96 × 96.",
  gaf: "The GAF files from which the game takes its build buttons, for a mod's anims folder.",
};

interface DownloadAllProps {
  subjects: ListEntry[];
  view: View;
  change: ChangeView;
  /** The subject whose look the view holds. */
  entry: ListEntry | undefined;
  /** Why the pictures would be drawn from stand-ins. */
  lack: string | undefined;
  /** The list's own choice of kind. */
  kindFilter: JSX.Element;
  onClose(): void;
}

interface Progress {
  done: number;
  total: number;
  /** A sentence for each subject that is not in the zip. */
  leftOut: string[];
  outcome?: string;
}

/** Draws every listed subject in the current look, into one zip. */
export function DownloadAll({
  subjects,
  view,
  change,
  entry,
  lack,
  kindFilter,
  onClose,
}: DownloadAllProps): JSX.Element {
  const [format, setFormat] = useState(view.format || 'png');
  const [takesFlawed, setTakesFlawed] = useState(false);
  const [progress, setProgress] = useState<Progress>();
  const stop = useRef<AbortController>(undefined);
  useLayoutEffect(() => () => stop.current?.abort(), []);
  const isRunning = progress !== undefined && progress.outcome === undefined;

  async function start(): Promise<void> {
    stop.current = new AbortController();
    const { signal } = stop.current;
    const lookOf = (subject: ListEntry): LookText => builtAt(lookOfAnother(view, entry, subject));
    const { zip, ...result } = await zipOf({ subjects, lookOf, format, takesFlawed }, signal, setProgress);
    const name = `${format === 'gaf' ? 'buttons' : 'pictures'}.zip`;
    const count = result.done - result.leftOut.length;
    const saves = !signal.aborted && count > 0;
    if (saves) saveAs(zip, name);
    const failure = signal.aborted ? 'Cancelled. Nothing was saved.' : 'Nothing could be drawn.';
    setProgress({ ...result, outcome: saves ? `Saved ${name}, with ${counted(count, 'subject')}.` : failure });
  }

  return (
    <Dialog title="Download all" onClose={onClose} isHeld={isRunning}>
      <p>
        A zip of the <b>{counted(subjects.length, 'listed subject')}</b>, each in the current look.
      </p>
      <fieldset class="download-choices" disabled={isRunning}>
        {kindFilter}
        <Choice label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <p class="caption">{USES[format]}</p>
        {format === 'pcx' && view.look.view !== 'showcase' && (
          <button type="button" class="button" onClick={() => change({ look: { view: 'showcase', size: '' } })}>
            Use the Showcase view
          </button>
        )}
        {lack && <p class="notice warning">{lack}</p>}
        <Toggle label="Include pictures with missing or damaged files" value={takesFlawed} onChange={setTakesFlawed} />
      </fieldset>
      {progress && (
        <div class="download-progress">
          <progress aria-label="Progress" value={progress.done} max={progress.total} />
          <p role="status">{progress.outcome ?? `${grouped(progress.done)} of ${grouped(progress.total)}`}</p>
        </div>
      )}
      {progress && progress.leftOut.length > 0 && (
        <div class="notice error left-out" role="alert">
          <h2>{`${counted(progress.leftOut.length, 'subject')} left out`}</h2>
          {progress.leftOut.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
      <footer>
        {isRunning ? (
          <button type="button" class="button" onClick={() => stop.current?.abort()}>
            Cancel
          </button>
        ) : (
          <button
            type="button"
            class="button main"
            disabled={subjects.length === 0 || (!!lack && !takesFlawed)}
            onClick={start}
          >
            Download the zip
          </button>
        )}
      </footer>
    </Dialog>
  );
}

/** The next requests wait at the handler, so that it is never idle. */
const AHEAD = 2;

interface Order {
  subjects: ListEntry[];
  lookOf(subject: ListEntry): LookText;
  format: string;
  takesFlawed: boolean;
}

async function zipOf(
  order: Order,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Progress & { zip: Blob }> {
  const { subjects, lookOf, format, takesFlawed } = order;
  const parts: BlobPart[] = [];
  const zip = new Zip((_, part) => parts.push(part as BlobPart));
  // A unit and its model often share a name.
  const isMixed = subjects.some(({ kind }) => kind !== subjects[0].kind);
  const progress: Progress = { done: 0, total: subjects.length, leftOut: [] };
  const request = (subject: ListEntry) =>
    ask<Files>(urlOf('/files.json', { name: subject.name, kind: subject.kind, ...lookOf(subject), format }), signal);
  const asked = subjects.slice(0, AHEAD).map(request);
  for (const [at, subject] of subjects.entries()) {
    onProgress({ ...progress });
    if (at + AHEAD < subjects.length) asked.push(request(subjects[at + AHEAD]));
    const outcome = await (asked.shift() as (typeof asked)[number]);
    if (signal.aborted) break;
    progress.done++;
    const { files = [], damage } = 'data' in outcome ? outcome.data : {};
    const problem = 'error' in outcome ? outcome.error : !takesFlawed && damage;
    if (problem) progress.leftOut.push(`${keyOf(subject)}: ${problem}`);
    for (const file of problem ? [] : files) {
      const member = new ZipPassThrough(isMixed ? `${subject.kind}s/${file.name}` : file.name);
      zip.add(member);
      member.push(fromBase64(file.base64), true);
    }
  }
  zip.end();
  return { ...progress, zip: new Blob(parts, { type: 'application/zip' }) };
}

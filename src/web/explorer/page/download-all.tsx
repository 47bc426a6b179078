import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { counted, grouped, someOf } from '../../../diagnostics/words.js';
import { Button, Choice, Dialog, type Option, Toggle } from '../../widgets/controls.js';
import type { ListEntry, LookText } from '../protocol.js';
import { builtAt } from './playback.js';
import { saveAs } from './requests.js';
import { usePage } from './state.js';
import { lookOfAnother } from './view.js';
import { type Progress, zipOf } from './zip.js';

const FORMATS: Option<string>[] = [
  ['png', 'PNG'],
  ['pcx', 'PCX'],
  ['gaf', 'Buttons'],
];

const USES: Record<string, string> = {
  png: 'For a wiki, a forum or a website.',
  pcx: "In the game's palette. Build pictures go into a mod's unitpics folder, and are the Showcase view at 96 × 96.",
  gaf: "The GAF files from which the game takes its build buttons, for a mod's anims folder. Their other entries stay as they are.",
};

interface DownloadAllProps {
  subjects: ListEntry[];
  /** The list's own choice of kind. */
  kindFilter: JSX.Element;
  onClose(): void;
}

/** Draws every listed subject in the current look, into one zip. */
export function DownloadAll({ subjects: listed, kindFilter, onClose }: DownloadAllProps): JSX.Element {
  const { view, change, entry, list } = usePage();
  const lack = list?.data?.lack;
  const [format, setFormat] = useState(view.format || 'png');
  const [takesFlawed, setTakesFlawed] = useState(false);
  const [progress, setProgress] = useState<Progress & { outcome?: string }>();
  const stop = useRef<AbortController>(undefined);
  useLayoutEffect(() => () => stop.current?.abort(), []);
  // The game shows buttons only for units.
  const units = listed.filter(({ kind }) => kind === 'unit');
  const [subjects, noun] = format === 'gaf' && units.length > 0 ? [units, 'unit'] : [listed, 'subject'];
  const isRunning = progress !== undefined && progress.outcome === undefined;

  async function start(): Promise<void> {
    stop.current = new AbortController();
    const { signal } = stop.current;
    const lookOf = (subject: ListEntry): LookText => builtAt(lookOfAnother(view, entry, subject));
    const { zip, copied, ...result } = await zipOf({ subjects, lookOf, format, takesFlawed }, signal, setProgress);
    const name = `${format === 'gaf' ? 'buttons' : 'pictures'}.zip`;
    const count = result.done - result.leftOut.length;
    const saves = !signal.aborted && count > 0;
    if (saves) saveAs(zip, name);
    const failure = signal.aborted ? 'Cancelled. Nothing was saved.' : 'Nothing could be drawn.';
    const copies =
      copied.length > 0 ? ` The game takes only whole files, so it holds copies of the game's ${someOf(copied)}.` : '';
    setProgress({ ...result, outcome: saves ? `Saved ${name}, with ${counted(count, noun)}.${copies}` : failure });
  }

  return (
    <Dialog title="Download all" onClose={onClose} isHeld={isRunning}>
      <p>
        A zip of the <b>{counted(subjects.length, `listed ${noun}`)}</b>, each in the current look.
      </p>
      <fieldset class="download-choices" disabled={isRunning}>
        {kindFilter}
        <Choice label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <p class="caption">{USES[format]}</p>
        {format === 'pcx' && view.look.view !== 'showcase' && (
          <Button label="Use the Showcase view" onClick={() => change({ look: { view: 'showcase', size: '' } })} />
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
          <Button label="Cancel" onClick={() => stop.current?.abort()} />
        ) : (
          <Button
            label="Download the zip"
            isMain
            disabled={subjects.length === 0 || (!!lack && !takesFlawed)}
            onClick={start}
          />
        )}
      </footer>
    </Dialog>
  );
}

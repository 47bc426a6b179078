import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { mount, startPage } from '../../widgets/start.js';
import { type Frame, NEUTRAL, type SubjectDetails, type SubjectList } from '../protocol.js';
import { Panels } from './panels.js';
import { type Answer, pngUrl, useAnswer, useVersion } from './requests.js';
import { Stage } from './stage.js';
import { SubjectPicker } from './subject-list.js';
import { usePlayback } from './timeline.js';
import { completion, urlOf, useView, viewAt } from './view.js';

/** Decides what to ask the server for. The picture goes first, and all else waits for its answer. */
function App(): JSX.Element {
  const [view, change] = useView();
  const { name, kind, piece } = view;
  const { version, connected } = useVersion();
  const playing = view.play !== '';
  const tick = usePlayback(playing, Number(view.look.tick ?? NEUTRAL.tick));
  const look = playing ? { ...view.look, tick: String(tick) } : view.look;

  const isChosen = name !== '' && kind !== '';
  const frameUrl = isChosen ? urlOf('/view.json', { name, kind, ...look, piece }) : undefined;
  const frame = useAnswer<Frame>(frameUrl, version, decodePictures);
  const drawn = viewAt(frame?.url ?? '');
  const isDrawn = isChosen && drawn.name === name && drawn.kind === kind;
  const list = useAnswer<SubjectList>('/subjects.json', isChosen ? frame?.version : version);
  const detailsUrl = isDrawn ? urlOf('/subject.json', { name, kind }) : undefined;
  const details = useAnswer<SubjectDetails>(detailsUrl, frame?.version);

  const subjects = list?.data?.subjects;
  const entry = useMemo(
    () => subjects?.find((each) => each.name === name && each.kind === kind),
    [subjects, name, kind],
  );
  useLayoutEffect(() => {
    const completing = !isChosen && subjects && completion(view, subjects, list?.data?.kind);
    if (completing) change(completing, { amend: true });
  }, [isChosen, subjects]);
  useLayoutEffect(() => {
    document.title = `${name && `${name} · `}ta-raster explorer`;
  }, [name]);

  return (
    <>
      <SubjectPicker {...{ view, change, entry }} subjects={subjects} version={list?.version} />
      {isChosen ? (
        <>
          <Stage
            {...{ view, change, look, connected }}
            answer={frame}
            subject={drawn}
            sourceFindings={list?.data?.findings}
          />
          <Panels {...{ view, change, entry }} list={list?.data} frame={frame?.data} details={details} />
        </>
      ) : (
        <NoSubject list={list} />
      )}
    </>
  );
}

/** A picture that is decoded beforehand appears in the same instant as its size and place. */
function decodePictures({ png, light }: Frame): Promise<unknown> {
  const pictures = light ? [png, light.png] : [png];
  return Promise.allSettled(pictures.map((each) => Object.assign(new Image(), { src: pngUrl(each) }).decode()));
}

function NoSubject({ list }: { list: Answer<SubjectList> | undefined }): JSX.Element | null {
  if (!list?.error && list?.data?.subjects.length !== 0) return null;
  return (
    <main class="empty no-subject">
      <h2>{list.error ? 'The source cannot be opened' : 'Nothing to draw yet'}</h2>
      <p>
        {list.error ??
          'Save a model into the source and it will appear. To list those of --game too, add --all-layers.'}
      </p>
    </main>
  );
}

startPage(() => mount('explorer', <App />));

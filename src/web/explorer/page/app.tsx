import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { mount, startPage } from '../../widgets/start.js';
import type { Frame, SubjectDetails, SubjectList } from '../protocol.js';
import { Panels } from './panels.js';
import { type Answer, about, decodePictures, useAnswer, useVersion } from './requests.js';
import { Stage } from './stage.js';
import { SubjectPicker } from './subject-list.js';
import { useCycle, usePlayback } from './timeline.js';
import { completion, urlOf, useView, viewAt } from './view.js';

/** Decides what to ask the server for. The picture goes first, and all else waits for its answer. */
function App(): JSX.Element {
  const [view, change] = useView();
  const { name, kind, piece, format } = view;
  const { version, connected } = useVersion();
  const cycle = useCycle(view, version);
  const look = usePlayback(view, cycle?.data);

  const isChosen = name !== '' && kind !== '';
  const visible = view.panel === 'pieces' ? '1' : '';
  const frameUrl = isChosen ? urlOf('/view.json', { name, kind, ...look, piece, format, visible }) : undefined;
  const frame = useAnswer<Frame>(frameUrl, version, decodePictures);
  const drawn = viewAt(frame?.url ?? '');
  const isDrawn = isChosen && drawn.name === name && drawn.kind === kind;
  const list = useAnswer<SubjectList>('/subjects.json', isChosen ? frame?.version : version);
  const detailsUrl = isDrawn ? urlOf('/subject.json', { name, kind }) : undefined;
  const details = about(frameUrl, useAnswer<SubjectDetails>(detailsUrl, frame?.version));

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
        <div class="work">
          <Stage
            {...{ view, change, look, cycle, connected }}
            answer={frame}
            subject={drawn}
            sourceFindings={list?.data?.findings}
          />
          <Panels
            {...{ view, change, entry }}
            list={list?.data}
            frame={frame?.data}
            details={details}
            warnings={isDrawn && !frame?.error ? frame?.data?.warnings : undefined}
          />
        </div>
      ) : (
        <NoSubject list={list} />
      )}
    </>
  );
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

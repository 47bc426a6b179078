import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { FindingList } from '../../widgets/controls.js';
import type { Frame, SubjectDetails, SubjectList } from '../protocol.js';
import { connection } from './connection.js';
import { Panels } from './panels.js';
import { type Answer, about, decodePictures, useAnswer, useVersion } from './requests.js';
import { SourcesButton, Stage } from './stage.js';
import { SubjectPicker } from './subject-list.js';
import { useCycle, usePlayback } from './timeline.js';
import { choosing, completion, replacing, urlOf, useView, viewAt } from './view.js';

/** Decides what to ask the handler for. The picture goes first, and all else waits for its answer. */
export function Explorer(): JSX.Element {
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
  const isBehind =
    frame?.version !== version || (view.play ? stillOf(frame?.url) !== stillOf(frameUrl) : frame?.url !== frameUrl);
  const list = useAnswer<SubjectList>('/subjects.json', isChosen ? frame?.version : version);
  const detailsUrl = isDrawn ? urlOf('/subject.json', { name, kind }) : undefined;
  const details = about(frameUrl, useAnswer<SubjectDetails>(detailsUrl, frame?.version));

  const subjects = useMemo(() => list?.data && [...list.data.subjects, ...list.data.beneath], [list?.data]);
  const entry = useMemo(
    () => subjects?.find((each) => each.name === name && each.kind === kind),
    [subjects, name, kind],
  );
  useLayoutEffect(() => {
    const completing = !isChosen && subjects && completion(view, subjects, list?.data?.kind);
    if (completing) change(completing, { amend: true });
  }, [isChosen, subjects]);
  // The address may be left from other files, which were dropped before.
  useLayoutEffect(() => {
    if (connection.files && isChosen && !entry && subjects?.[0])
      change(choosing(view, entry, subjects[0]), { amend: true });
  }, [subjects === undefined]);
  // Another named look takes the place of all that the controls have set.
  const namedLook = list?.data && (list.data.looks.chosen ?? '');
  const lastNamedLook = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (entry && lastNamedLook.current !== undefined) change({ format: '', look: replacing(view.look, entry.look) });
    lastNamedLook.current = namedLook;
  }, [namedLook]);
  useLayoutEffect(() => {
    document.title = `${name && `${name} · `}ta-raster explorer`;
  }, [name]);

  return (
    <>
      <SubjectPicker {...{ view, change, entry }} list={list?.data} version={list?.version} />
      {isChosen ? (
        <div class="work">
          <Stage
            {...{ view, change, look, cycle, connected }}
            answer={frame}
            subject={drawn}
            list={list?.data}
            isBehind={isBehind}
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

/** What playing leaves as it is in a request. */
const stillOf = (url = ''): string => url.replace(/&(tick|built)=[^&]*/g, '');

function NoSubject({ list }: { list: Answer<SubjectList> | undefined }): JSX.Element | null {
  if (!list) return <p class="empty no-subject">Opening…</p>;
  if (!list.error && list.data?.subjects.length !== 0) return null;
  const advice = connection.files
    ? 'These files hold no unit, model or map.'
    : 'Save a model into the source and it will appear.';
  return (
    <main class="empty no-subject">
      <h2>{list.error ? 'The source cannot be opened' : 'Nothing to draw yet'}</h2>
      <p>{list.error ?? advice}</p>
      {list.data && <FindingList findings={list.data.findings.filter(({ rule }) => !rule.endsWith('-palette'))} />}
      <SourcesButton label="Choose other files" />
    </main>
  );
}

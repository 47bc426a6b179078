import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button, FindingList } from '../../widgets/controls.js';
import { connection } from './connection.js';
import { Panels } from './panels.js';
import { Stage } from './stage.js';
import { everySubject, Page, usePage, usePageState } from './state.js';
import { SubjectPicker } from './subject-list.js';
import { choosing, completion, replacing } from './view.js';

/** The whole page. It brings the address into line with the list. */
export function Explorer(): JSX.Element {
  const state = usePageState();
  const { view, change, list, entry } = state;
  const isChosen = view.name !== '' && view.kind !== '';
  useLayoutEffect(() => {
    const completing = !isChosen && list?.data && completion(view, everySubject(list), list.data.kind);
    if (completing) change(completing, { amend: true });
  }, [isChosen, list?.data]);

  const namedLook = list?.data && (list.data.looks.chosen ?? '');
  const wasListed = useRef(false);
  useLayoutEffect(() => {
    const [first] = everySubject(list);
    // Another named look takes the place of all that the controls have set.
    if (wasListed.current && entry) change({ format: '', look: replacing(view.look, entry.look) });
    // The address may be left from other files, which were dropped before.
    else if (connection.files && isChosen && !entry && first) change(choosing(view, entry, first), { amend: true });
    wasListed.current = namedLook !== undefined;
  }, [namedLook]);

  useLayoutEffect(() => {
    document.title = `${view.name && `${view.name} · `}ta-raster explorer`;
  }, [view.name]);

  return (
    <Page.Provider value={state}>
      <SubjectPicker />
      {isChosen ? (
        <div class="work">
          <Stage />
          <Panels />
        </div>
      ) : (
        <NoSubject />
      )}
    </Page.Provider>
  );
}

function NoSubject(): JSX.Element | null {
  const { list } = usePage();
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
      {connection.files && <Button label="Choose other files" onClick={connection.files.showSources} />}
    </main>
  );
}

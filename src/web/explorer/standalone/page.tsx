// Starts ta-raster.html: the explorer over files that are dropped on it.

import { fromBase64 } from '@exodus/bytes/base64.js';
import { unzipSync } from 'fflate';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { someOf } from '../../../diagnostics/words.js';
import { Dialog } from '../../widgets/controls.js';
import { mount, startPage } from '../../widgets/start.js';
import { connect } from '../page/connection.js';
import { Explorer } from '../page/explorer.js';
import { isExtra, isPicture, looksLikeTheGame } from './arguments.js';
import { itemsDropped, refreshed } from './dropped.js';
import type { Given, Item } from './messages.js';
import { type BoxName, Sources, type SourcesProps } from './sources.js';
import { WorkerClient } from './worker-client.js';

const NOTHING: Given = { mod: [], game: [], lookFiles: {} };

/** The build puts these into the page. */
const embedded = (id: 'worker' | 'sample'): string => document.getElementById(id)?.textContent ?? '';

function sample(): Item {
  const files = Object.entries(unzipSync(fromBase64(embedded('sample'))));
  return {
    name: 'sample',
    contents: new Map(files.map(([path, bytes]) => [path, new File([bytes as BlobPart], path)])),
  };
}

/** A new mod takes the old one's place, which would else lend it files unnoticed. The game's box gathers layers. */
function withItems(given: Given, items: Item[], box: BoxName): Given {
  const isKept = (old: Item): boolean =>
    (box === 'game' || items.every(isExtra)) && !items.some(({ name }) => name === old.name);
  return { ...given, [box]: [...items, ...given[box].filter(isKept)] };
}

/** Looking for changes may take this share of the time. */
const WATCHING_SHARE = 0.05;
const LEAST_WATCH_MS = 700;

function Standalone(): JSX.Element {
  const [{ given, opened }, setState] = useState({ given: NOTHING, opened: 0 });
  const [isChoosing, setChoosing] = useState(false);
  const [status, setStatus] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const client = useMemo(() => new WorkerClient(embedded('worker'), setFailure), []);
  const latest = useRef(given);

  function open(next: Given, isUpdate = false): void {
    latest.current = next;
    // A place cannot be sent to a worker.
    const [mod, game] = [next.mod, next.game].map((items) => items.map(({ name, contents }) => ({ name, contents })));
    client.open({ ...next, mod, game }, isUpdate);
    setState((old) => ({ given: next, opened: old.opened + Number(!isUpdate) }));
  }

  function add(items: Item[], box?: BoxName): void {
    if (items.every(isPicture)) {
      setStatus('A picture is no mod. To use it, press "File…" beside Background or Overlay in the Look panel.');
      return;
    }
    // A scene is opened at once.
    if (items.some(isExtra)) history.replaceState(null, '', location.pathname);
    const boxOf = (item: Item): BoxName => box ?? (looksLikeTheGame(item) ? 'game' : 'mod');
    // The game's other archives come with those by which it is known.
    const isGame = items.some((item) => item.contents instanceof File && boxOf(item) === 'game');
    const ofGame = items.filter((item) => isGame || boxOf(item) === 'game');
    const ofMod = items.filter((item) => !ofGame.includes(item));
    open(withItems(withItems(latest.current, ofMod, 'mod'), ofGame, 'game'));
    setChoosing(false);
    setStatus(undefined);
  }

  async function drop({ dataTransfer, target }: DragEvent): Promise<void> {
    const box = (target as Element).closest?.<HTMLElement>('[data-box]')?.dataset.box as BoxName | undefined;
    setStatus('Listing the files…');
    const items = await itemsDropped(dataTransfer as DataTransfer).catch(() => []);
    if (items.length > 0) add(items, box);
    else
      setStatus(
        'The browser does not let that be dropped, as happens under Program Files. Pick it with a button instead.',
      );
  }

  async function lookForChanges(): Promise<void> {
    const { mod: oldMod, game: oldGame } = latest.current;
    const [mod, game] = await Promise.all([oldMod, oldGame].map((items) => Promise.all(items.map(refreshed))));
    const isStale = latest.current.mod !== oldMod || latest.current.game !== oldGame;
    const isChanged = [...mod, ...game].some((item) => !oldMod.includes(item) && !oldGame.includes(item));
    if (isChanged && !isStale) open({ ...latest.current, mod, game }, true);
  }

  useLayoutEffect(() => {
    connect({
      fetch: client.fetch,
      watch: client.watch,
      lost: 'The page has stopped drawing. Reload it, and drop the files again.',
      files: {
        showSources: () => setChoosing(true),
        give: (option, file) =>
          open({ ...latest.current, lookFiles: { ...latest.current.lookFiles, [option]: file } }, true),
        chooseLook: (look) => open({ ...latest.current, look }, true),
      },
    });
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // A browser would leave the page, to show the file.
      event.preventDefault();
      if (event.type === 'dragover') setChoosing(true);
      if (event.type === 'drop') void drop(event);
    }
    for (const type of ['dragenter', 'dragover', 'drop'] as const) addEventListener(type, onDrag);
    // A picture of the page itself would count as a dropped file.
    addEventListener('dragstart', (event) => event.target instanceof Image && event.preventDefault());
    // A page is not told of changes on disk.
    async function watch(): Promise<void> {
      const began = performance.now();
      if (!document.hidden) await lookForChanges();
      setTimeout(watch, Math.max(LEAST_WATCH_MS, (performance.now() - began) / WATCHING_SHARE));
    }
    void watch();
  }, []);

  const namesOf = (items: Item[]): string[] => items.map(({ name }) => name);
  const names = [given.mod, given.game].map((items) => someOf(namesOf(items), 2)).filter(Boolean);
  useLayoutEffect(() => {
    const button = (
      <button type="button" class="button" title="Change the mod or the game" onClick={() => setChoosing(true)}>
        {`${names.join(' over ')} · Change…`}
      </button>
    );
    mount('sources', names.length > 0 && button);
  }, [given]);

  const sources: SourcesProps = { given, status, onAdd: add, onChange: open, onSample: () => add([sample()], 'mod') };
  return (
    <>
      {failure && (
        <p class="notice error failure" role="alert">
          {`Something has gone wrong. If the page does not work, try a recent Firefox, Chrome or Edge. ${failure}`}
        </p>
      )}
      {names.length === 0 ? <Welcome {...sources} /> : <Explorer key={opened} />}
      {names.length > 0 && isChoosing && (
        <Dialog title="Mod and game" onClose={() => setChoosing(false)}>
          <Sources {...sources} />
        </Dialog>
      )}
    </>
  );
}

function Welcome(sources: SourcesProps): JSX.Element {
  return (
    <main class="welcome">
      <h2>Your Total Annihilation mod, in pictures</h2>
      <p>
        Turn its units, play their scripts, find their faults, and download build pictures and buttons for all of them.
      </p>
      <Sources {...sources} />
      <p>Your files stay on your computer, even if the browser speaks of an upload. This page needs no network.</p>
    </main>
  );
}

startPage(() => {
  mount('explorer', <Standalone />);
});

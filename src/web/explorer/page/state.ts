// What all parts of the page show, and the requests that it comes from.

import { createContext } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { Cycle, Frame, ListEntry, LookText, SubjectDetails, SubjectList } from '../protocol.js';
import { builtInPlay, useCycle, usePlayback } from './playback.js';
import { type Answer, about, decodePictures, useAnswer, useVersion } from './requests.js';
import { type ChangeView, urlOf, useView, type View, viewAt } from './view.js';

export interface PageState {
  view: View;
  change: ChangeView;
  togglePlay(): void;
  connected: boolean;
  list: Answer<SubjectList> | undefined;
  /** The chosen subject, if it is listed. */
  entry: ListEntry | undefined;
  /** The latest picture. With an error, `frame` is only the last one that could be drawn. */
  answer: Answer<Frame> | undefined;
  frame: Frame | undefined;
  /** The subject that the answer is about, and whether that is the chosen one. */
  drawn: { name: string; kind: string };
  isDrawn: boolean;
  /** Whether the answer is of an earlier look, or of earlier files. */
  isBehind: boolean;
  /** The look at the tick that is playing, whether the user or the view chose it. */
  shown: LookText;
  cycle: Answer<Cycle> | undefined;
  details: Answer<SubjectDetails> | undefined;
}

export const Page = createContext(undefined as unknown as PageState);

export const usePage = (): PageState => useContext(Page);

/** Decides what to ask the handler for. The picture goes first, and all else waits for its answer. */
export function usePageState(): PageState {
  const [view, change] = useView();
  const { name, kind, piece, format } = view;
  const { version, connected } = useVersion();
  const cycle = useCycle(view, version);
  const look = usePlayback(view, cycle?.data);

  const visible = view.panel === 'pieces' ? '1' : '';
  const url = name && kind ? urlOf('/view.json', { name, kind, ...look, piece, format, visible }) : undefined;
  const answer = useAnswer<Frame>(url, version, decodePictures);
  const isDrawn = about(url, answer) !== undefined;
  const isBehind =
    answer?.version !== version || (view.play ? stillOf(answer?.url) !== stillOf(url) : answer?.url !== url);
  const list = useAnswer<SubjectList>('/subjects.json', url ? answer?.version : version);
  const detailsUrl = isDrawn ? urlOf('/subject.json', { name, kind }) : undefined;
  const details = about(url, useAnswer<SubjectDetails>(detailsUrl, answer?.version));
  const entry = useMemo(
    () => everySubject(list).find((each) => each.name === name && each.kind === kind),
    [list?.data, name, kind],
  );

  const frame = answer?.data;
  const asked = viewAt(answer?.url ?? '');
  const drawn = { name: asked.name, kind: asked.kind };
  const shown = { ...frame?.chosen, ...look };
  function togglePlay(): void {
    const { action = '', tick = '' } = shown;
    change({ play: view.play ? '' : '1', look: { action, tick, built: builtInPlay(view.look) ?? '' } });
  }
  const ofPicture = { answer, frame, drawn, isDrawn, isBehind, shown, cycle };
  return { view, change, togglePlay, connected, list, entry, details, ...ofPicture };
}

export const everySubject = (list: PageState['list']): ListEntry[] =>
  list?.data?.subjects.concat(list.data.beneath) ?? [];

/** What playing leaves as it is in a request. */
const stillOf = (url = ''): string => url.replace(/&(tick|built)=[^&]*/g, '');

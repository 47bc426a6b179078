import type { LoadedSubject, Subject } from '../assets/subject.js';
import type { Picture } from '../formats/picture.js';
import { usageError } from '../problems/error.js';
import { checkApplicable, emptyPictureNote } from './applicability.js';
import { loadBackdrop } from './background.js';
import { playScripts } from './cast.js';
import { shootExact } from './exact.js';
import type { Film } from './film.js';
import { sheetOf, zoomed } from './layout.js';
import type { FrameOptions, Look } from './look.js';
import { withRestPoseInReserve } from './rest-pose.js';
import { resolveLook, type Settings } from './settings.js';
import { stageAll } from './stage.js';
import { shootThumbnails } from './thumbnail.js';

/** Draws one picture of a subject: the game's exact pixels, or with `size` a thumbnail. */
export function render(subject: Subject, look: Look = {}): Picture {
  const settings = resolveLook(look);
  if (settings.frames * settings.directions > 1) throw usageError('render() draws one picture. Use renderFrames().');
  return shoot(loaded(subject), settings).pictures[0];
}

/** Draws each frame of each direction in turn, all of one size and hotspot; with `sheet`, one picture of them all. */
export function renderFrames(subject: Subject, look: Look & FrameOptions): Picture[] {
  return shoot(loaded(subject), resolveLook(look)).pictures;
}

/** @internal */
export function shoot(subject: LoadedSubject, settings: Settings): Film {
  return withRestPoseInReserve(subject, settings, runPipeline);
}

/** The pipeline: a subject and its settings give poses, then scenes, then layers of indices, then pictures. */
function runPipeline(subject: LoadedSubject, settings: Settings): Film {
  const { thumbnail, zoom, background } = settings;
  const lacks = checkApplicable(subject, settings);
  const backdrop = background && loadBackdrop(background, subject.colors.palette);
  const { moments, warnings } = playScripts(subject, settings);
  const scenes = stageAll(moments, settings);
  const film = thumbnail ? shootThumbnails(scenes, thumbnail, backdrop) : shootExact(scenes, zoom, backdrop);

  if (!film.painted) lacks.push(emptyPictureNote(subject));

  const pictures = film.pictures.map((picture) => zoomed(picture, zoom));
  film.pictures = settings.sheet ? [sheetOf(pictures, settings.frames, subject.files.model)] : pictures;
  for (const picture of film.pictures) {
    picture.subject = `${subject.kind}/${subject.name}`;
    picture.warnings = warnings.concat(lacks);
  }
  return film;
}

function loaded(subject: Subject): LoadedSubject {
  if (typeof subject === 'object' && subject !== null && 'mesh' in subject) return subject as LoadedSubject;
  throw usageError('The subject must come from openAssets(source).load(name).');
}

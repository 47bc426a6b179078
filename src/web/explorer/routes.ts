import { describePixel } from '../../analysis/inspect/pixel.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Picture } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import type { FullLook } from '../../look/look.js';
import { rect } from '../../look/option-types.js';
import { FORMATS } from '../../output/formats.js';
import { fieldOf, isInParts, overviewOf, partOf, probe } from './battlefield.js';
import { filesOf, outputOf } from './downloads.js';
import { checkedName, type Explorer, explained, loadSubject } from './explorer.js';
import { cycleOf, frameOf } from './frame.js';
import type { Query } from './query.js';
import { detailsOf, lintFurther, listSubjects, marksFrom } from './subjects.js';

interface Reply {
  type: string;
  body: string | Uint8Array;
}

type Route = (explorer: Explorer, query: Query) => Reply;

const json = (value: object): Reply => ({ type: 'application/json', body: JSON.stringify(value) });
const png = (body: Uint8Array): Reply => ({ type: 'image/png', body });

/** What the page asks for. Subjects and textures go by name, and nothing goes by path. */
export const ROUTES: Record<string, Route> = {
  '/subjects.json': (explorer) => explorer.source.keep(['list'], () => json(listSubjects(explorer))),

  '/marks.json': (explorer, query) => json(marksFrom(explorer, query.wholeNumber('from'))),

  '/lint.json': (explorer) => json(lintFurther(explorer)),

  '/subject.json': (explorer, query) => json(detailsOf(explorer, checkedName(explorer, query.subject()))),

  '/view.json'(explorer, query) {
    const [piece, visible, format] = [
      query.take('piece'),
      query.take('visible'),
      query.choice('format', ['png', 'pcx']),
    ];
    return json(frameOf(explorer, ...subjectAndLook(explorer, query), { piece, withVisible: !!visible, format }));
  },

  '/loop.json': (explorer, query) => json(cycleOf(explorer, ...subjectAndLook(explorer, query))),

  '/pixel.json'(explorer, query) {
    const [x, y] = [query.wholeNumber('x'), query.wholeNumber('y')];
    const [subject, look] = subjectAndLook(explorer, query);
    if (isInParts(subject, look)) return json(probe(fieldOf(explorer, subject, look).frame, { x, y }));
    return json({ notes: describePixel(explained(explorer, subject, look).at(x, y)) });
  },

  '/part.json'(explorer, query) {
    const [area, shrink] = [rect.read(query.take('area')), query.wholeNumber('shrink')];
    if (!area) throw usageError(`area must be ${rect.expects}.`);
    const [left, top, width, height] = area;
    const { frame } = fieldOf(explorer, ...subjectAndLook(explorer, query));
    return json(partOf(frame, { left, top, width, height }, shrink));
  },

  '/overview.png'(explorer, query) {
    const side = query.wholeNumber('side');
    return png(encodePng(overviewOf(...subjectAndLook(explorer, query), side)));
  },

  '/picture.png': (explorer, query) => png(outputOf(...subjectAndLook(explorer, query), 'png').bytes),

  '/picture.pcx': (explorer, query) => ({
    type: 'image/x-pcx',
    body: outputOf(...subjectAndLook(explorer, query), 'pcx').bytes,
  }),

  '/files.json'(explorer, query) {
    const format = query.choice('format', FORMATS);
    return json(filesOf(explorer, ...subjectAndLook(explorer, query), format));
  },

  '/texture.png'(explorer, query) {
    const subject = loadSubject(explorer, checkedName(explorer, query.subject()));
    const { store } = explorer.source;
    return png(encodePng(texturePicture(store, subject, query.take('texture') ?? '', query.wholeNumber('frame'))));
  },
};

function subjectAndLook(explorer: Explorer, query: Query): [Subject, FullLook] {
  const named = checkedName(explorer, query.subject());
  const look = query.look(explorer.startingLook(named));
  return [loadSubject(explorer, named), look];
}

/** One frame of a texture, in the subject's palette. */
function texturePicture(store: AssetStore, { colors }: Subject, name: string, frame: number): Picture {
  const image = store.textures.match(name, colors).texture?.frames[frame];
  if (!image) throw new TaRasterError('not-found', `There is no frame ${frame} of a texture named "${name}".`);
  const { width, height, pixels } = image;
  return { format: 'indexed', width, height, pixels, palette: colors.palette, warnings: [] };
}

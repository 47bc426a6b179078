import type { LoadedSubject } from '../../assets/subject.js';
import { encodePng } from '../../formats/png.js';
import { describePixel } from '../../inspect/pixel-words.js';
import type { Look } from '../../render/look.js';
import { detailsOf, texturePicture } from './details.js';
import { type Explorer, explained, loadSubject } from './explorer.js';
import { frameOf, pictureFile } from './frame.js';
import type { Query } from './query.js';
import { listSubjects } from './subject-list.js';

export interface Reply {
  type: string;
  body: string | Uint8Array;
}

type Route = (explorer: Explorer, query: Query) => Reply;

const json = (value: object): Reply => ({ type: 'application/json', body: JSON.stringify(value) });
const png = (body: Uint8Array): Reply => ({ type: 'image/png', body });

/** What the page asks for. Subjects and textures go by name, and nothing goes by path. */
export const ROUTES: Record<string, Route> = {
  '/subjects.json': (explorer) => explorer.source.keep(['list'], () => json(listSubjects(explorer))),

  '/subject.json': (explorer, query) => json(detailsOf(explorer, query.subject())),

  '/view.json'(explorer, query) {
    const piece = query.take('piece');
    return json(frameOf(explorer, ...subjectAndLook(explorer, query), piece));
  },

  '/pixel.json'(explorer, query) {
    const [x, y] = [query.wholeNumber('x'), query.wholeNumber('y')];
    return json({ notes: describePixel(explained(explorer, ...subjectAndLook(explorer, query)).at(x, y)) });
  },

  '/picture.png': (explorer, query) => png(pictureFile(...subjectAndLook(explorer, query))),

  '/texture.png'(explorer, query) {
    const subject = loadSubject(explorer, query.subject());
    const { store } = explorer.source;
    return png(encodePng(texturePicture(store, subject, query.take('texture') ?? '', query.wholeNumber('frame'))));
  },
};

function subjectAndLook(explorer: Explorer, query: Query): [LoadedSubject, Look] {
  const named = query.subject();
  const look = query.look(explorer.startingLook(named.name));
  return [loadSubject(explorer, named), look];
}

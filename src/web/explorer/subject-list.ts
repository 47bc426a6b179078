import type { SubjectName } from '../../assets/select.js';
import { KINDS } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../problems/error.js';
import { applyRules } from '../../problems/rules.js';
import type { Explorer } from './explorer.js';
import type { ListEntry, SubjectList } from './protocol.js';
import { lookText } from './query.js';

/** Reads the definitions, and no model. */
export function listSubjects(explorer: Explorer): SubjectList {
  const { library } = explorer.source;
  const subjects = KINDS.flatMap((kind) =>
    library.list({ kind, allLayers: explorer.allLayers }).map((name) => entryOf(explorer, { name, kind })),
  );
  return { subjects, kind: explorer.kind, findings: applyRules(library.warnings, explorer.rules) };
}

function entryOf({ source, startingLook }: Explorer, subject: SubjectName): ListEntry {
  const blueprint = attempt(() => source.library.blueprint(subject));
  const { title = '', description = '', side = '' } = blueprint instanceof TaRasterError ? {} : blueprint;
  return { ...subject, title, keywords: `${description} ${side}`, look: lookText(startingLook(subject.name)) };
}

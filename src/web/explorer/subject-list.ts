import type { SubjectName } from '../../assets/select.js';
import { KINDS } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import type { Explorer } from './explorer.js';
import type { ListEntry, SubjectList } from './protocol.js';
import { lookText } from './query.js';

/** Reads the definitions, and no model. */
export function listSubjects(explorer: Explorer): SubjectList {
  const { store } = explorer.source;
  const subjects = KINDS.flatMap((kind) =>
    store.list({ kind, allLayers: explorer.allLayers }).map((name) => entryOf(explorer, { name, kind })),
  );
  return { subjects, kind: explorer.kind, findings: applyRules(store.warnings, explorer.rules) };
}

function entryOf({ source, startingLook }: Explorer, subject: SubjectName): ListEntry {
  const blueprint = attempt(() => source.store.blueprint(subject));
  const { title = '', description = '', side = '' } = blueprint instanceof TaRasterError ? {} : blueprint;
  return { ...subject, title, keywords: `${description} ${side}`, look: lookText(startingLook(subject.name)) };
}

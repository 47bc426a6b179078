import type { SubjectName } from '../../assets/select.js';
import type { Kind, LoadedSubject } from '../../assets/subject.js';
import type { Rules } from '../../diagnostics/finding.js';
import { type Explanation, explain } from '../../render/explain.js';
import type { Look } from '../../render/look.js';
import type { LiveSource } from './live-source.js';

/** What the command line has settled, and every route works from. */
export interface Explorer {
  source: LiveSource;
  /** The kind to list at first. */
  kind: Kind | undefined;
  allLayers: boolean | undefined;
  rules: Rules;
  startingLook(name: string): Look;
  /** The command line that writes this picture to this file. */
  commandFor(subject: SubjectName, look: Look, file: string): string;
}

export function loadSubject({ source }: Explorer, { name, kind }: SubjectName): LoadedSubject {
  return source.keep(['subject', kind, name], () => source.store.load(name, { kind }));
}

/** Of the unzoomed picture. Only the latest is kept, since its record of every pixel is large. */
export function explained({ source }: Explorer, subject: LoadedSubject, look: Look): Explanation {
  const unzoomed = { ...look, zoom: 1 };
  const key = JSON.stringify([subject.kind, subject.name, unzoomed]);
  const latest = source.keep(['explanation'], () => new Map<string, Explanation>());
  const explanation = latest.get(key) ?? explain(subject, unzoomed);
  latest.clear();
  latest.set(key, explanation);
  return explanation;
}

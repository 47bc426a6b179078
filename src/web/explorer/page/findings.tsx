import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding } from '../../../diagnostics/finding.js';
import { counted, grouped } from '../../../diagnostics/words.js';
import { groupBy } from '../../../model/group-by.js';
import { FindingList, type Option, Select } from '../../widgets/controls.js';
import { matcher, searchable } from '../../widgets/search.js';
import type { SourceLint } from '../protocol.js';
import { type Outcome, useSourceLint } from './requests.js';
import { usePage } from './state.js';

interface FindingsProps {
  /** Undefined until they are known. */
  own: Finding[] | undefined;
  files: string[];
}

/** A large mod has thousands, and the search finds the others. */
const MOST_SHOWN = 200;

export function without(findings: Finding[], others: Finding[]): Finding[] {
  const known = new Set(others.map(({ message }) => message));
  return findings.filter(({ message }) => !known.has(message));
}

/** A subject's findings, and then all else that `lint` says of the source. */
export function Findings({ own, files }: FindingsProps): JSX.Element {
  const { list, details } = usePage();
  const lint = useSourceLint(details?.version);
  const [query, setQuery] = useState('');
  const [chosenRule, setRule] = useState('');
  const ofLint = lint.data?.findings ?? [];
  const rest = without([...without(list?.data?.findings ?? [], ofLint), ...ofLint], own ?? []);
  const byRule = groupBy([...(own ?? []), ...rest], ({ rule }) => rule);
  const rules = [...byRule].map(([name, { length }]): Option<string> => [name, `${name} (${grouped(length)})`]).sort();
  const rule = rules.some(([name]) => name === chosenRule) ? chosenRule : '';
  const matches = matcher(query);
  const isKept = (finding: Finding): boolean =>
    (rule === '' || finding.rule === rule) &&
    matches(searchable(`${finding.severity} ${finding.rule} ${finding.message}`));
  const [ownShown, restShown] = [own ?? [], rest].map((findings) => findings.filter(isKept));

  return (
    <>
      <div class="findings-filter">
        <input
          type="search"
          class="value-box"
          aria-label="Search the findings"
          placeholder="Search the findings"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Select label="Rule" options={[['', 'All rules'], ...rules]} value={rule} onChange={setRule} />
      </div>
      <section aria-label="This subject">
        {own?.length === 0 && <p class="panel-hint">Lint finds nothing wrong with it.</p>}
        <FindingList findings={ownShown} />
      </section>
      {files.length > 0 && <h3>Its files</h3>}
      {files.map((file) => (
        <p key={file} class="file">
          {file}
        </p>
      ))}
      <section aria-label="The rest of the source">
        <h3>The rest of the source</h3>
        <p class="panel-hint" role="status">
          {statusOf(lint, restShown.length, rest.length)}
        </p>
        <FindingList findings={restShown.slice(0, MOST_SHOWN)} />
      </section>
    </>
  );
}

function statusOf({ error, data }: Outcome<SourceLint>, shown: number, all: number): string {
  if (error) return error;
  if (!data?.findings) return `Checking: ${counted(data?.checked ?? 0, 'subject')} so far.`;
  const count = shown < all ? `${grouped(shown)} of ${counted(all, 'finding')}` : counted(all, 'finding');
  return shown > MOST_SHOWN ? `${count}. These are the first ${MOST_SHOWN}: search for the others.` : `${count}.`;
}

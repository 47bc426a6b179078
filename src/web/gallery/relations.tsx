// A subject's place in the tech tree, as links with pictures.

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { groupBy } from '../../model/group-by.js';
import { isModified } from '../widgets/controls.js';
import type { Card, Links } from './cards.js';

type Follow = (subject: string) => void;

interface RelationsProps {
  /** The subject's first. */
  card: Card;
  all: Card[];
  onFollow: Follow;
}

export function Relations({ card, all, onFollow }: RelationsProps): JSX.Element | null {
  const bySubject = useMemo(() => groupBy(all, ({ subject }) => subject), [all]);
  const { builtBy = [], builds = [], upgrades = [], wrecks = [] } = card.links;
  const naming = (link: keyof Links): string[] =>
    all.filter(({ links }) => links[link]?.includes(card.name)).map(({ name }) => name);
  const ownUpgrades = card.kind === 'unit' ? naming('upgrades') : [];
  const groups: [title: string, names: string[], kinds: string[]][] = [
    ['Built by', builtBy.filter((name) => !upgrades.includes(name)), ['unit']],
    ['Upgrade of', upgrades, ['unit']],
    ['Builds', builds.filter((name) => !ownUpgrades.includes(name)), ['unit']],
    ['Upgrades to', ownUpgrades, ['unit']],
    ['Wrecks', wrecks, WRECK_KINDS],
    ['Wreck of', WRECK_KINDS.includes(card.kind) ? naming('wrecks') : [], ['unit']],
  ];
  const given = groups.filter(([, names]) => names.length > 0);
  if (given.length === 0) return null;

  function relative(name: string, kinds: string[]): Card | undefined {
    const cards = kinds.flatMap((kind) => bySubject.get(`${kind}/${name}`) ?? []);
    return cards.find(({ picture }) => picture) ?? cards[0];
  }

  return (
    <div class="relations">
      {given.map(([title, names, kinds]) => (
        <nav key={title} aria-label={title}>
          <h3>{title}</h3>
          <ul>
            {names.map((name) => (
              <li key={name}>
                <Relative name={name} card={relative(name, kinds)} onFollow={onFollow} />
              </li>
            ))}
          </ul>
        </nav>
      ))}
    </div>
  );
}

const WRECK_KINDS = ['feature', 'sprite'];

function Relative({ name, card, onFollow }: { name: string; card?: Card; onFollow: Follow }): JSX.Element {
  if (!card) {
    return (
      <span class="relative" title="It is not in this gallery.">
        <span class="relative-picture framed" />
        <code>{name}</code>
      </span>
    );
  }
  const { subject, picture, title } = card;
  function follow(event: MouseEvent): void {
    if (isModified(event) || event.shiftKey) return;
    event.preventDefault();
    // The second click of a double click is on a link of the next subject.
    if (event.detail > 1) return;
    onFollow(subject);
    // The link that has the focus goes.
    const dialog = (event.target as Element).closest('dialog');
    dialog?.focus();
    dialog?.scrollTo(0, 0);
  }
  return (
    <a class="relative" href={`#${new URLSearchParams({ subject })}`} title={name} onClick={follow}>
      <span class="relative-picture framed ground">{picture && <img src={picture.src} alt="" loading="lazy" />}</span>
      {title}
    </a>
  );
}

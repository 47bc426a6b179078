// The two boxes that take a mod and the game.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../diagnostics/words.js';
import { ENGINES, type Engine } from '../../../model/engines.js';
import { Button, FileButton, IconButton, type Option, Select } from '../../widgets/controls.js';
import { itemsPicked } from './dropped.js';
import type { Given, Item } from './messages.js';

export type BoxName = 'mod' | 'game';

export interface SourcesProps {
  given: Given;
  /** What is going on, or what went wrong. */
  status: string | undefined;
  onAdd(items: Item[], box: BoxName): void;
  onChange(given: Given): void;
  onSample(): void;
}

const BOXES = {
  mod: { title: 'Mod', hint: 'Its folder, its archives (.ufo, .hpi, .zip), or one model (.3do, .glb).' },
  game: { title: 'Game', hint: 'The folder with totala1.hpi. Most mods need its colours and textures.' },
};

const ENGINE_OPTIONS: Option<string>[] = [
  ['', 'Engine: detect'],
  ...ENGINES.map((name) => [name, `Engine: ${name}`] as const),
];

export function Sources(props: SourcesProps): JSX.Element {
  const { given, status, onChange, onSample } = props;
  const isEmpty = given.mod.length + given.game.length === 0;
  return (
    <div class="sources">
      <Box {...props} box="mod" />
      <Box {...props} box="game" />
      {status && (
        <p class="notice note" role="status">
          {status}
        </p>
      )}
      <footer>
        <Button label="Try the sample mod" isMain={isEmpty} onClick={onSample} />
        {!isEmpty && (
          <Select
            label="Engine"
            options={ENGINE_OPTIONS}
            value={given.engine ?? ''}
            onChange={(to) => onChange({ ...given, engine: (to as Engine) || undefined })}
          />
        )}
      </footer>
    </div>
  );
}

/** The page's own handler takes a drop, and asks only which box it fell on. */
function Box({ box, given, onAdd, onChange }: SourcesProps & { box: BoxName }): JSX.Element {
  const { title, hint } = BOXES[box];
  const [isAimedAt, setAimedAt] = useState(false);
  const take = (files: File[]): void => onAdd(itemsPicked(files), box);
  const remove = (item: Item): void => onChange({ ...given, [box]: given[box].filter((each) => each !== item) });
  return (
    <section
      class={isAimedAt ? 'box aimed-at' : 'box'}
      data-box={box}
      aria-label={title}
      onDragOver={() => setAimedAt(true)}
      onDragLeave={() => setAimedAt(false)}
      onDrop={() => setAimedAt(false)}
    >
      <h3>{title}</h3>
      <p>{hint}</p>
      <ul>
        {given[box].map((item) => (
          <li key={item.name}>
            <span>
              <b>{item.name}</b> {item.contents instanceof Map && counted(item.contents.size, 'file')}
            </span>
            <IconButton icon="close" label={`Remove ${item.name}`} onClick={() => remove(item)} />
          </li>
        ))}
      </ul>
      <p>Drop it here, or pick</p>
      <div>
        <FileButton label="A folder…" name={`Pick the ${box}'s folder`} takes="folder" onChoose={take} />
        <FileButton label="Files…" name={`Pick the ${box}'s files`} takes="files" onChoose={take} />
      </div>
    </section>
  );
}

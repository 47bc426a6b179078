import type { JSX } from 'preact';
import { counted } from '../../../diagnostics/words.js';
import type { TextureDescription } from '../../../inspect/describe-subject.js';
import { urlOf, viewAt } from './view.js';

interface TextureListProps {
  textures: TextureDescription[];
  team: number;
  /** The request that gave them. */
  source: { url: string; version: string };
}

export function TextureList({ textures, team, source: { url, version } }: TextureListProps): JSX.Element {
  if (textures.length === 0) return <p class="panel-hint">It has no textures.</p>;
  const { name, kind } = viewAt(url);
  function srcOf(texture: TextureDescription): string {
    const frame = texture.kind === 'team' && team < Number(texture.frames) ? team : 0;
    // The server ignores the version, which only makes the browser ask again.
    return urlOf('/texture.png', { name, kind, texture: texture.name, frame, version });
  }
  return (
    <ul class="textures" aria-label="Textures">
      {textures.map((texture) => (
        <li key={texture.name}>
          {texture.kind ? <img src={srcOf(texture)} alt="" loading="lazy" /> : <span class="badge warning">?</span>}
          <code>{texture.name || '""'}</code>
          <p class="file">{factsOf(texture)}</p>
          <p class="file">{texture.file}</p>
        </li>
      ))}
    </ul>
  );
}

function factsOf({ file, kind, width, height, frames, faces }: TextureDescription): string {
  const more = { static: '', team: ', team colour', animated: `, ${counted(Number(frames), 'frame')}` };
  const image = kind ? `${width} × ${height}${more[kind]}` : file ? 'Cannot be used' : 'Not found';
  return `${image} · on ${counted(faces, 'face')}`;
}

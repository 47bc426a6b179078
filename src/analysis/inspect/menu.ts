// What `inspect` tells of a menu. Programs read these fields, so none may be renamed.

import type { Menu } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { Button } from '../../game/menu/buttons.js';
import type { PageButton } from '../../game/menu/page.js';
import type { FullLook } from '../../look/look.js';
import { renderRequest, requestFor } from '../../views/render.js';

export interface MenuDescription extends Pick<Menu, 'name' | 'kind' | 'title' | 'description' | 'side'> {
  /** Of the picture that `render` gives for the look. */
  width: number;
  height: number;
  /** `buttons` are the slots, without the tabs, arrows and orders. Paths are as their layer spells them. */
  pages: { page: number; gui: string; buttons: ButtonDescription[] }[];
  warnings: Finding[];
}

/** `gaf` and `entry` are null for a plain box. */
export interface ButtonDescription extends Omit<Button, 'hasOwnGaf'> {
  gaf: string | null;
  entry: string | null;
}

export function describeMenu(subject: Menu, look: FullLook): MenuDescription {
  const { name, kind, title, description, side } = subject;
  const request = requestFor(subject, look);
  const [{ width, height, warnings }] = renderRequest(request).pictures;
  const pages = request.pages.map(({ page, gui, buttons }) => ({
    page,
    gui,
    buttons: buttons.filter((button) => button.kind !== 'control').map(describeButton),
  }));
  return { name, kind, title, description, side, width, height, pages, warnings };
}

function describeButton({ gadget, x, y, name, kind, state, via, art, width, height }: PageButton): ButtonDescription {
  return { gadget, x, y, name, kind, state, via, gaf: art?.gaf ?? null, entry: art?.entry ?? null, width, height };
}

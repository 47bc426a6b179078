import { type ComponentChild, render } from 'preact';
import { restoreTheme, ThemeSwitch } from './theme.js';

/** Runs from the document's head. The body stays unseen until `start` has added to it, so nothing flashes or jumps. */
export function startPage(start: () => void): void {
  const { classList } = document.documentElement;
  restoreTheme();
  classList.add('scripted', 'starting');
  addEventListener('DOMContentLoaded', () => {
    classList.remove('starting');
    mount('theme', <ThemeSwitch />);
    start();
  });
}

/** Renders into the element with this id, if the page has one. */
export function mount(id: string, contents: ComponentChild): void {
  const place = document.getElementById(id);
  if (place) render(contents, place);
}

import { readCards } from '../gallery/cards.js';
import { Gallery } from '../gallery/gallery.js';
import { mount, startPage } from '../widgets/start.js';

startPage(() => {
  const cards = readCards();
  const grid = document.getElementById('cards') as HTMLElement;
  if (cards.length > 0) mount('toolbar', <Gallery cards={cards} grid={grid} />);
});

import { render } from 'preact';
import { Comparison } from '../report/comparison.js';
import { readComparison } from '../report/comparison-data.js';
import { Filters, readEntries } from '../report/filters.js';
import { CopyButton } from '../widgets/controls.js';
import { mount, startPage } from '../widgets/start.js';

startPage(() => {
  const entries = readEntries();
  if (entries.length > 0) mount('toolbar', <Filters entries={entries} />);
  mount('copy', <CopyButton text={document.querySelector('.accept code')?.textContent ?? ''} />);
  const observer = new IntersectionObserver(enliven, { rootMargin: '150% 0px' });
  for (const entry of document.querySelectorAll('.entry:has(.comparison)')) observer.observe(entry);
});

/** An entry gets its viewers as it nears the screen, so that hundreds cost no more than a few. */
function enliven(sightings: IntersectionObserverEntry[], observer: IntersectionObserver): void {
  for (const { target } of sightings.filter(({ isIntersecting }) => isIntersecting)) {
    observer.unobserve(target);
    const place = target.querySelector('.comparison') as HTMLElement;
    if (!place.querySelector('.plain')) continue;
    const data = readComparison(place);
    place.replaceChildren();
    render(<Comparison data={data} />, place);
  }
}

/** A cube of pixels, as paths of its top, left and right face. */
const FACES = {
  '#7fd8c2': 'M5 0h2v1h2v1h2v1h1v1h-1v1H9v1H7v1H5V6H3V5H1V4H0V3h1V2h2V1h2z',
  '#2a9d88': 'M0 4h1v1h2v1h2v1h1v5H5v-1H3v-1H1V9H0z',
  '#17655b': 'M12 4h-1v1H9v1H7v1H6v5h1v-1h2v-1h2V9h1z',
};

const paths = Object.entries(FACES).map(([color, outline]) => `<path fill="${color}" d="${outline}"/>`);
const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 12 12" shape-rendering="crispEdges">${paths.join('')}</svg>`;

/** Also each page's icon, without which a browser would ask the host's root for one. */
export const LOGO_URL = `data:image/svg+xml,${encodeURIComponent(svg)}`;

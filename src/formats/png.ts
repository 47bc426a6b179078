export { decodePng, readPng } from './png-read.js';
export { readPngText, SOFTWARE } from './png-text.js';
export { encodePng } from './png-write.js';

import type { BatchResult } from '../batch/result.js';

const asText = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** A plain page of the pictures, each with its name. */
export function galleryHtml(results: BatchResult[], title: string): string {
  const figures = results.map(({ name, file, status, message = '' }) => {
    const address = file.split('/').map(encodeURIComponent).join('/');
    const body = status === 'error' ? asText(message) : `<img src="${address}" alt="" loading="lazy">`;
    return `<figure style="display:inline-block">${body}<figcaption>${asText(name)}</figcaption></figure>`;
  });
  const head = `<meta charset="utf-8"><meta name="generator" content="ta-raster"><title>${asText(title)}</title>`;
  return `<!doctype html>\n${head}\n${figures.join('\n')}\n`;
}

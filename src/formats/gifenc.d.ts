// What we use of gifenc, which has no types of its own.
declare module 'gifenc' {
  export function GIFEncoder(): import('./gif.js').GifEncoder;
}

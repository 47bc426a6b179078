// Vitest runs this before each test file. Node loads these two only once in a worker.
import './load-typescript.js';

await import('./typed-arrays.js');

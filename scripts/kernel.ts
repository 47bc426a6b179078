import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SELF = fileURLToPath(import.meta.url);
const SOURCES = join(dirname(SELF), '../src/raster/kernel');
/** What `#kernel` stands for in package.json. */
const OUTPUT = join(dirname(SELF), '../.build/kernel.js');

/** Compiles the kernel into a module that holds it in base 64, unless that is up to date. */
export async function buildKernel(): Promise<void> {
  const hash = createHash('sha256').update(readFileSync(SELF));
  const names = readdirSync(SOURCES, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  for (const name of names.sort()) hash.update(readFileSync(join(SOURCES, name)));
  const stamp = `// Compiled from src/raster/kernel, ${hash.digest('hex')}\n`;
  if (existsSync(OUTPUT) && readFileSync(OUTPUT, 'utf8').startsWith(stamp)) return;

  const binary = Buffer.from(await inlineHelpers(await compile()));
  mkdirSync(dirname(OUTPUT), { recursive: true });
  writeFileSync(`${OUTPUT}.${process.pid}`, `${stamp}export default '${binary.toString('base64')}';\n`);
  renameSync(`${OUTPUT}.${process.pid}`, OUTPUT);
}

async function compile(): Promise<Uint8Array> {
  const { main } = await import('assemblyscript/asc');
  let binary: Uint8Array = new Uint8Array();
  const options = ['-O3', '--runtime', 'stub', '--enable', 'simd', '--noAssert', '--debug', '--use', 'abort='];
  const { error, stderr } = await main(
    ['index.ts', '--importMemory', '--zeroFilledMemory', '--baseDir', SOURCES, '--outFile', 'kernel.wasm', ...options],
    {
      writeFile(_, contents) {
        if (typeof contents !== 'string') binary = contents;
      },
    },
  );
  if (error) throw new Error(`The kernel does not compile:\n${stderr.toString()}`);
  return binary;
}

/** Node 20 inlines nothing in WebAssembly, and the `@inline` of AssemblyScript is no syntax that Biome can read. */
async function inlineHelpers(binary: Uint8Array): Promise<Uint8Array> {
  const { default: binaryen } = await import('assemblyscript/binaryen');
  const module = binaryen.readBinary(binary);
  const { SIMD128, BulkMemory, BulkMemoryOpt, NontrappingFPToInt, SignExt, MutableGlobals } = binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | NontrappingFPToInt | SignExt | MutableGlobals);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(200);
  binaryen.setOneCallerInlineMaxSize(2000);
  // The first kilobyte holds nothing, which lets a field's offset become a part of its load.
  binaryen.setLowMemoryUnused(true);
  // Names stay, for profiles.
  binaryen.setDebugInfo(true);
  module.optimize();
  return module.emitBinary();
}

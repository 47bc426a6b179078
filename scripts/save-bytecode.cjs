// Loaded before a run of the bundled command line: saves all that V8 has compiled by its end. See src/cli/start.ts.
const { writeFileSync } = require('node:fs');

process.on('exit', () => {
  const { bytecodeFile, script } = require(process.argv[1]);
  writeFileSync(bytecodeFile, script.createCachedData());
});

// Bytecode is tied to the flags under which it is saved, and a run loads it before it sets any.
require('node:v8').setFlagsFromString = () => {};

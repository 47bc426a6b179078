import { usageError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { importInto } from '../../tools/import/import.js';
import { type Command, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { interruptible } from '../interrupt.js';
import { FILE_FLAGS } from '../keys.js';
import { acceptanceOf, exitStatus } from '../verdict.js';

export const command: Command = {
  summary: "turn a glTF model, such as Blender's, into the game's files",
  usage: '<file> -o <mod>',
  arguments: { '<file>': 'a .glb or .gltf' },
  flags: {
    Output: [
      [
        'out',
        '-o, --out <mod>',
        'the folder that gets objects3d/<name>.3do and, for new textures, textures/<name>.gaf',
      ],
      'name',
      'modelScale',
    ],
    Source: [
      ['game', '--game <path>', 'the game whose palette and textures to use; repeatable, and the earlier wins'],
      'palette',
      'engine',
      'allowMissing',
    ],
    Files: FILE_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'import tank.glb -o mymod --game totala',
    'import "my tank v2.glb" -o mymod --game totala --name mytank --scale 0.5 --force',
  ],
  run,
};

async function run(invocation: Invocation): Promise<number> {
  const { args, options, config, terminal } = invocation;
  const { out: mod, name, modelScale: scale, game, palette, engine } = options;
  if (mod === undefined || mod === STANDARD_OUTPUT) throw usageError("Give the mod's folder: -o DIR.");
  const request = {
    mod,
    name,
    scale,
    saving: invocation.saving,
    acceptance: acceptanceOf(invocation),
    assets: { game, palette, engine },
  };
  const report = await interruptible(() => importInto(args[0], request));

  const findings = applyRules(report.findings, config.rules);
  if (options.json) terminal.json({ ...report, findings });
  for (const { severity, message, rule } of findings) {
    terminal[severity === 'warning' ? 'warn' : severity](`${message} [${rule}]`);
  }
  const made = [
    counted(report.pieces, 'piece'),
    counted(report.faces, 'face'),
    counted(report.newTextures, 'new texture'),
  ];
  if (report.files.length > 0) terminal.info(`Wrote ${report.files.join(' and ')}: ${made.join(', ')}.`);
  return exitStatus(invocation, findings.filter(({ severity }) => severity === 'error').length, findings);
}

import { extname } from 'node:path';
import { keysIn } from '../../batch/subjects.js';
import {
  MATCH_LOOK_KEYS,
  type Match,
  type MatchLook,
  matchScreenshot,
  OVERLAY_LEGEND,
} from '../../compare/match/match.js';
import { usageError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { angleText, counted } from '../../diagnostics/words.js';
import { encodePng } from '../../formats/png.js';
import { fileStem } from '../../node/file-names.js';
import { Inputs } from '../../node/inputs.js';
import { isSamePlace } from '../../node/places.js';
import { readScreenshot } from '../../node/read-picture.js';
import type { Command, Invocation } from '../command.js';
import { exitStatus } from '../command.js';
import { renderCommand } from '../command-lines.js';
import { writeOutput } from '../interrupt.js';
import { pick } from '../keys.js';
import { singleLook } from '../looks.js';
import { onlySubject, SOURCE_HELP, withSource } from '../source.js';

export const command: Command = {
  summary: 'find how a subject stands in a screenshot of the game',
  usage: '<source> <name> --screenshot <file> --near <X,Y>',
  arguments: { '[source]': SOURCE_HELP, '[name]': 'the unit, feature, weapon or model that the screenshot shows' },
  flags: {
    Search: [
      'screenshot',
      'near',
      'radius',
      'ignore',
      ['heading', '--heading <angle>', 'try only this heading (default: search them all)'],
    ],
    Output: [['out', '-o, --out <file>', 'a PNG of the screenshot, our picture and the unequal pixels'], 'json'],
    Source: ['game', 'palette', 'engine', 'kind'],
    Look: MATCH_LOOK_KEYS.filter((key) => key !== 'heading'),
    General: ['strict'],
  },
  examples: [
    'match totala armcv --screenshot shot.pcx --near 412,230 --team 1 -o overlay.png',
    'match totala armsolar --screenshot shot.png --near 96,80 --radius 24 --ignore 70,100,122,106',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { flags, options, config, terminal } = invocation;
  const { screenshot: file, near, radius, ignore, out } = options;
  if (file === undefined) throw usageError('Give the screenshot to search: --screenshot FILE.');
  if (near === undefined)
    throw usageError("Give the pixel of the screenshot at about the subject's middle: --near X,Y.");
  if (out !== undefined) checkOverlayFile(out, file);

  return withSource(invocation, async (source) => {
    const { store } = source;
    const { name, kind } = onlySubject(invocation, source);
    // The config file's heading is how the mod's pictures face, which says nothing of a screenshot.
    const configured = singleLook(invocation, name, keysIn(store, { name, kind }));
    const look: MatchLook = { ...pick(configured, MATCH_LOOK_KEYS), heading: flags.heading };
    if (out !== undefined) new Inputs(store, [], [config.file]).refuse([out]);
    const screenshot = readScreenshot(file);
    const match = matchScreenshot(store.load(name, { kind }), look, { screenshot, file, near, radius, ignore });
    const { hotspot, drawn, equal, hidden, faults } = match;
    const heading = angleText(match.heading);
    const render = renderCommand(invocation, store, {
      name,
      kind,
      look: { ...look, heading },
      file: `${fileStem(name)}.png`,
    });
    const warnings = applyRules(
      [...store.warnings, ...match.warnings, ...screenshot.warnings, ...faults],
      config.rules,
    );

    if (out !== undefined) await writeOutput(out, encodePng(match.overlay()));
    if (options.json) terminal.json({ name, kind, heading, hotspot, drawn, equal, hidden, render, warnings });
    else terminal.print(`${kind} ${name}: ${describe(match, heading)}\nTo draw it: ${render}`);
    const warned = printWarnings(terminal, warnings);
    if (equal < drawn && faults.length === 0) terminal.note(adviceOn(match));
    if (out !== undefined) terminal.say(`Wrote ${out}: ${OVERLAY_LEGEND}.`);
    return exitStatus(invocation, drawn - equal, warned);
  });
}

function checkOverlayFile(out: string, screenshot: string): void {
  if (extname(out).toLowerCase() !== '.png') throw usageError(`-o ${out}: the overlay is a PNG file. End it in .png.`);
  if (isSamePlace(out, screenshot)) throw usageError(`-o ${out} would overwrite the screenshot. Choose another name.`);
}

function describe({ heading, hotspot, drawn, equal, hidden }: Match, hex: string): string {
  const degrees = ((heading * 360) / 0x10000).toFixed(1);
  const share = (Math.floor((equal * 1000) / drawn) / 10).toFixed(1);
  const verdict = equal === drawn ? 'Exact' : `Not exact, by ${counted(drawn - equal, 'pixel')}`;
  const uncounted = hidden > 0 ? ` Not counted: ${counted(hidden, 'pixel')}, ignored or outside the screenshot.` : '';
  return (
    `heading ${hex} (${degrees}°), hotspot ${hotspot.x},${hotspot.y}\n` +
    `${verdict}: ${equal} of ${drawn} drawn pixels are equal (${share}%).${uncounted}`
  );
}

function adviceOn({ drawn, equal }: Match): string {
  return equal < drawn / 2
    ? 'Most pixels differ, so this may not be the place. Check the name and --near, or widen --radius. For a building, try --no-shading and --no-antialias.'
    : 'What is left may be the team colour (--team), the pose (--tick, --action), a slope (--pitch, --bank) or something in front (--ignore).';
}

import type { Script } from '../formats/cob.js';
import { foldCase } from '../formats/names.js';
import type { Mesh } from '../model/mesh.js';
import type { Finding } from '../problems/finding.js';
import { didYouMean } from '../problems/near-names.js';

export interface Binding {
  /** Every index into `Mesh.pieces` once, in draw-slot order. Script piece i drives `slots[i]`. */
  slots: number[];
  /** One for each script piece that does not drive a piece of its own name. */
  findings: Finding[];
}

/** Looking for near names is slow, and a script with more strays than this was written for another model. */
const MOST_SUGGESTIONS = 16;

/** Each name in turn swaps its piece into its own slot. A name with no match keeps whatever piece is there. */
export function bindPieces(mesh: Mesh, script: Script): Binding {
  const names = mesh.pieces.map(({ name }) => foldCase(name));
  const slots = names.map((_, piece) => piece);
  const findings: Finding[] = [];
  script.pieceNames.forEach((name, slot) => {
    const wanted = foldCase(name);
    let match = slot;
    while (match < slots.length && names[slots[match]] !== wanted) match++;
    if (match < slots.length) [slots[slot], slots[match]] = [slots[match], slots[slot]];
    else {
      const owner = slots.findIndex((piece) => names[piece] === wanted);
      findings.push(describeStray(mesh, script, { slot, owner, driven: slots[slot] }, findings.length));
    }
  });
  return { slots, findings };
}

interface Stray {
  slot: number;
  /** The earlier slot that took the piece of this name, or −1 if the model has none. */
  owner: number;
  driven: number | undefined;
}

function describeStray(mesh: Mesh, script: Script, { slot, owner, driven }: Stray, earlierStrays: number): Finding {
  const { file, pieceNames } = script;
  const piece = pieceNames[slot];
  const effect = driven === undefined ? 'drives nothing' : `drives the piece "${mesh.pieces[driven].name}" instead`;
  if (owner >= 0) {
    const cause = `the script's earlier name "${pieceNames[owner]}" has taken the model's piece "${piece}"`;
    const message = `${file}: ${cause}, so the name "${piece}" ${effect}. Correct or remove the earlier name.`;
    return { rule: 'script-piece-mismatch', severity: 'warning', message, file, piece };
  }
  const known = earlierStrays < MOST_SUGGESTIONS ? mesh.pieces.map(({ name }) => name) : [];
  const advice = didYouMean(piece, known) || ' Add the piece to the model, or remove it from the script.';
  const message = `${file}: the model has no piece "${piece}", so that name ${effect}.${advice}`;
  return { rule: 'script-piece-missing', severity: 'warning', message, file, piece };
}

export interface TextureFrame {
  width: number;
  height: number;
  /** Palette indices, top row first. */
  pixels: Uint8Array;
  /** How long the frame shows in an animation, at least 1. */
  ticks: number;
}

export interface Texture {
  name: string;
  /** A team texture has a frame for each player colour. */
  kind: 'static' | 'animated' | 'team';
  /** At least one. */
  frames: readonly TextureFrame[];
  loops: boolean;
  /** The file that supplied it, as shown to users. */
  file: string;
}

/** Finds a texture by name, in any letter case. */
export type TextureLookup = (name: string) => Texture | undefined;

/** The frame that a face shows, if any. Animations start at tick 0, which is also what a cached image holds. */
export function frameNumber(texture: Texture, team: number, tick: number): number | undefined {
  const hasPixels = ({ pixels }: TextureFrame): boolean => pixels.length > 0;
  // A frame without pixels paints nothing. An image that holds one frame for good takes the first that has some.
  const frame =
    texture.kind === 'animated' && tick === 0 ? texture.frames.findIndex(hasPixels) : frameInTurn(texture, team, tick);
  return frame !== undefined && frame >= 0 && hasPixels(texture.frames[frame]) ? frame : undefined;
}

function frameInTurn(texture: Texture, team: number, tick: number): number | undefined {
  if (texture.kind === 'team') return team < texture.frames.length ? team : undefined;
  return texture.kind === 'static' ? 0 : runningFrame(texture, tick);
}

export function runningFrame(
  { frames, loops }: { frames: readonly { ticks: number }[]; loops: boolean },
  tick: number,
): number | undefined {
  const period = ticksOf(frames);
  // After the last frame of a sequence that does not loop, the game stops drawing it.
  if (!loops && tick >= period) return undefined;
  let frame = 0;
  for (let left = tick % period; left >= frames[frame].ticks; frame++) left -= frames[frame].ticks;
  return frame;
}

/** How long all the frames of a texture or sprite show. */
export const ticksOf = (frames: readonly { ticks: number }[]): number =>
  frames.reduce((sum, { ticks }) => sum + ticks, 0);

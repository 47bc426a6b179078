/** The game's clock, which times scripts, textures and our animations alike. */
export const TICKS_PER_SECOND = 30;

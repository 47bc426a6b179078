export const ACTIONS = ['activate', 'deactivate', 'move', 'aim', 'fire', 'build'] as const;
export type Action = (typeof ACTIONS)[number];

/** Nearly every unit has finished opening by this tick. It is the default still, and actions start after it. */
export const SETTLED_TICK = 150;

/** The module's memory begins with its stack of variables, which grows down from here. Only what is touched costs anything. */
export const STACK_BYTES = 64 << 20;

import type * as Host from '@earendil-works/pi-coding-agent';

/** In a variable, so that the build leaves it for the running pi to supply. */
const HOST = '@earendil-works/pi-coding-agent';

/** The running pi's own library. */
export const host = (): Promise<typeof Host> => import(/* @vite-ignore */ HOST);

import type * as ModelLibrary from '@earendil-works/pi-ai';
import type * as Host from '@earendil-works/pi-coding-agent';

// In variables, so that the build leaves them for the running pi to supply.
const HOST = '@earendil-works/pi-coding-agent';
const MODEL_LIBRARY = '@earendil-works/pi-ai';

/** The running pi's own library. */
export const host = (): Promise<typeof Host> => import(/* @vite-ignore */ HOST);

export const modelLibrary = (): Promise<typeof ModelLibrary> => import(/* @vite-ignore */ MODEL_LIBRARY);

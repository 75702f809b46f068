/** Such as https://api.github.com/repos/OWNER/NAME/releases/latest. While it is empty, Pier never looks for a newer Pier. */
export const RELEASE_FEED = '';

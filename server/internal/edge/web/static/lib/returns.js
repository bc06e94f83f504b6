/**
 * Returns an address to go to after signing in. Anything that leads away from this server becomes its first page.
 * @param {string} next
 */
export function ownAddress(next) {
  const home = `${location.origin}/#/`;
  try {
    const { href } = new URL(next, home);
    return href.startsWith(`${location.origin}/`) ? href : home;
  } catch {
    return home;
  }
}

/** The address of the sign-in page, which afterwards goes to `next`. @param {string} next */
export const signInThen = (next) => `#/signin?${new URLSearchParams({ next })}`;

/** Where the service is. Elsewhere in this client, a path starts at the service's root. */
import { useLocation } from "preact-iso";

const told = (name: string): string =>
  globalThis.document?.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content ?? "";

/** Such as `/pyramid`; empty at the root of a site. */
const SUB_PATH = told("sub-path");
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** What an `href` or a request needs for this path. */
export const at = (path: string): string => SUB_PATH + path;

/**
 * A link for other people and devices. Only the page knows the address that really reached it,
 * but a loopback address is of no use to them.
 */
export const linkTo = (path: string): string =>
  ((LOOPBACK.test(location.hostname) && told("public-url")) || location.origin + SUB_PATH) + path;

/** For a page that was opened on the service's own port, and not through its proxy. */
export function enterSubPath(): void {
  const { pathname, search, hash } = location;
  if (!`${pathname}/`.startsWith(at("/")))
    history.replaceState(null, "", at(pathname) + search + hash);
}

/** The router's location, less the sub-path. */
export function useAddress() {
  const { path, url, route } = useLocation();
  return {
    path: path.slice(SUB_PATH.length) || "/",
    url: url.slice(SUB_PATH.length),
    route: (to: string, replace?: boolean) => route(at(to), replace),
  };
}

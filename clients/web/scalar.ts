/**
 * Adds Scalar, which draws the service's /docs page, to the build.
 *
 * Scalar is not in package.json: npm would install about 280 packages (290 MB) for it, and the page
 * needs only the standalone bundle in its tarball. To upgrade, set the version and the hash that
 * `npm view @scalar/api-reference version dist.integrity` prints.
 */
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

const VERSION = "1.82.1";
const INTEGRITY =
  "sha512-rvZ3aXSrolQ6gqF8Th8agEAwb5/17ZbvEHQoYgZjPA19X35SRul8OcdWIyXsfjNCdGcDMI0mif2JgHgYJnbedw==";
const CACHE = "../node_modules/.cache";

function readBundle(): Buffer {
  const tarball = `${CACHE}/scalar-api-reference-${VERSION}.tgz`;
  if (!existsSync(tarball)) {
    mkdirSync(CACHE, { recursive: true });
    const options = ["--prefer-offline", "--loglevel=error", `--pack-destination=${CACHE}`];
    execFileSync("npm", ["pack", `@scalar/api-reference@${VERSION}`, ...options]);
  }
  if (`sha512-${hash("sha512", readFileSync(tarball), "base64")}` !== INTEGRITY)
    throw new Error(`${tarball} does not have the hash in scalar.ts. Delete it, and build again.`);
  return execFileSync("tar", ["-xzOf", tarball, "package/dist/browser/standalone.js"], {
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

export const scalar: Plugin = {
  name: "scalar",
  generateBundle() {
    // The tarball has no licence file. Its 18 MB source map is not shipped.
    const license = `/*!\n${readFileSync("scalar-license.txt", "utf8")}*/\n`;
    const source = license + String(readBundle()).replace(/\/\/# sourceMappingURL=\S+\s*$/, "");
    this.emitFile({ type: "asset", fileName: "scalar.js", source });
    this.emitFile({ type: "asset", fileName: "scalar.js.gz", source: gzipSync(source) });
  },
};

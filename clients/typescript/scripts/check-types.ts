// Fails when the committed API types are not what docs/openapi.json generates.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const fresh = mkdtempSync(join(tmpdir(), "api-types-"));
const typesIn = (folder: string) => readFileSync(join(folder, "types.gen.ts"), "utf8");
try {
  execSync("openapi-ts", { env: { ...process.env, API_TYPES_DIR: fresh }, stdio: "inherit" });
  if (typesIn(fresh) !== typesIn("src/generated")) {
    console.error("The API types differ from docs/openapi.json. Run `npm run generate`.");
    process.exitCode = 1;
  }
} finally {
  rmSync(fresh, { recursive: true });
}

import { defineConfig } from "@hey-api/openapi-ts";

export default defineConfig({
  input: "../../docs/openapi.json",
  output: { path: process.env.API_TYPES_DIR ?? "src/generated", entryFile: false },
  plugins: ["@hey-api/typescript"],
  logs: { file: false, level: "warn" },
});

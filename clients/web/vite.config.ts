import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import { compression } from "vite-plugin-compression2";
import { defineConfig } from "vitest/config";

/** Vite lists the licences of bundled scripts. The typefaces' have to travel with them too. */
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle() {
    const source = ["fraunces", "outfit"]
      .map((font) => readFileSync(`node_modules/@fontsource-variable/${font}/LICENSE`, "utf8"))
      .join("\n\n");
    this.emitFile({ type: "asset", fileName: "font-licenses.txt", source });
  },
};

export default defineConfig({
  // Files name each other relatively, so that one build serves under any sub-path.
  base: "./",
  plugins: [fontLicenses, compression({ include: /\.(html|js|css|svg|webmanifest)$/ })],
  build: {
    outDir: "../../service/pyramid_solitaire/web",
    emptyOutDir: true,
    license: { fileName: "licenses.txt" },
    // The Content-Security-Policy takes no font from a data: URL.
    assetsInlineLimit: 0,
    // One small style sheet, so that a lazily loaded page never shows unstyled.
    cssCodeSplit: false,
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } } },
  test: { include: ["src/**/*.test.ts"], isolate: false },
});

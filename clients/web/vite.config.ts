import { compression } from "vite-plugin-compression2";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [compression({ include: /\.(html|js|css|svg|webmanifest)$/ })],
  build: {
    outDir: "../../service/pyramid_solitaire/web",
    emptyOutDir: true,
    // The Content-Security-Policy takes no font from a data: URL.
    assetsInlineLimit: 0,
    // One small style sheet, so that a lazily loaded page never shows unstyled.
    cssCodeSplit: false,
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } } },
  test: { include: ["src/**/*.test.ts"], isolate: false },
});

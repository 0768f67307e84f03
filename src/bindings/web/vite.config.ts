import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work from any folder of a host.
  base: "./",
  build: { target: "es2023", assetsInlineLimit: 0 },
  worker: { format: "es" },
  // The gallery reads the repository's examples.
  server: { fs: { allow: ["../../.."] } },
});

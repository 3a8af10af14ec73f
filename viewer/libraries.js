// Makes page/lib from the locked packages, so that the Go build needs no Node. Each NAME.d.ts there says what NAME.js
// has. With --check it only compares.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

process.chdir(import.meta.dirname);
const folder = "page/lib";
const made = new Map([["uplot.css", readFileSync("node_modules/uplot/dist/uPlot.min.css", "utf8")]]);
const packages = new Set();
for (const name of ["codemirror", "uplot"]) {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents: readFileSync(join(folder, `${name}.d.ts`), "utf8"), resolveDir: "." },
    banner: { js: "// Made by `npm run libraries`. The licences are in LICENSES.txt." },
    bundle: true, minify: true, format: "esm", target: "es2023", lineLimit: 500, legalComments: "none", metafile: true, write: false,
  });
  made.set(`${name}.js`, outputFiles[0].text);
  for (const input of Object.keys(metafile.inputs)) packages.add(input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
}

made.set("LICENSES.txt", [...packages].filter(Boolean).sort().map((path) => {
  const { name, version } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
  const licence = readdirSync(path).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(join(path, licence), "utf8").trim()}\n`;
}).join(`\n${"-".repeat(72)}\n\n`));

for (const [name, text] of made) {
  const path = join(folder, name);
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is not what the packages give; run: npm --prefix viewer run libraries`);
}

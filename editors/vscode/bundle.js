// Bundles the extension into one file, and collects the licences of the packages that went into it.

const fs = require("node:fs");
const esbuild = require("esbuild");

const { metafile } = esbuild.buildSync({
  entryPoints: ["extension.js"],
  outfile: "out/extension.js",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node18",
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(packages)].sort().map((folder) => {
  const { name, version } = JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8"));
  const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file`);
  return `${name} ${version}\n\n${fs.readFileSync(`${folder}/${file}`, "utf8")}`;
});
fs.writeFileSync("out/licenses.txt", licences.join("\n\n"));

// The client looks for this script beside itself, and runs it to end a server that hangs.
fs.copyFileSync("node_modules/vscode-languageclient/lib/node/terminateProcess.sh", "out/terminateProcess.sh");
fs.chmodSync("out/terminateProcess.sh", 0o755);

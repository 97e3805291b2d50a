// Stands in for scenc. It answers every request, and logs its arguments and those requests beside itself.

const fs = require("node:fs");

const log = (entry) => fs.appendFileSync(`${__filename}.log`, `${entry}\n`);
const args = process.argv.slice(2);
if (args.includes("--help")) process.exit(0);
log(args.join(" "));

let pending = Buffer.alloc(0);
process.stdin.on("data", (chunk) => {
  pending = Buffer.concat([pending, chunk]);
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(pending.toString("latin1"));
    const end = header && header[0].length + Number(header[1]);
    if (!header || pending.length < end) return;
    const { id, method } = JSON.parse(pending.subarray(header[0].length, end));
    pending = pending.subarray(end);
    if (method === "exit") process.exit(0);
    if (id === undefined) continue;
    log(method);
    const reply = JSON.stringify({ jsonrpc: "2.0", id, result: method === "initialize" ? { capabilities: {} } : null });
    process.stdout.write(`Content-Length: ${reply.length}\r\n\r\n${reply}`);
  }
});

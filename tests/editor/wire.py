"""A bare client, for tests that need the server's process and the bytes that pass to it."""

import json
import os
import queue
import subprocess
import tempfile
import threading

SCENC = os.environ["SCENC"]
# Long enough that only a hang reaches it.
PATIENCE = 60


class Wire:
    def __init__(self):
        self.stderr = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            [SCENC, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.stderr
        )
        self.inbox = queue.SimpleQueue()
        self.notices = []
        self.last_id = 0
        threading.Thread(target=self.listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.stderr.close()

    def listen(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params=None):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def receive(self):
        message = self.inbox.get(timeout=PATIENCE)
        assert message is not None, f"the server ended: {self.errors()}"
        if "method" in message:
            self.notices.append(message)
        return message

    def request(self, method, params=None):
        """The whole response, with its `result` or its `error`."""
        self.last_id += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).encode())
        while "method" in (message := self.receive()):
            pass
        assert message["id"] == self.last_id
        return message

    def start(self):
        self.request("initialize", {"capabilities": {}})
        self.notify("initialized", {})

    def open(self, uri, text, version=0):
        document = {"uri": uri, "languageId": "", "version": version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, uri, text, version):
        params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params)

    def published(self):
        return [one["params"] for one in self.notices if one["method"] == "textDocument/publishDiagnostics"]

    def diagnostics(self, uri, version):
        """Waits for those of this version of the text."""
        while True:
            for params in reversed(self.published()):
                if (params["uri"], params.get("version")) == (uri, version):
                    return params["diagnostics"]
            self.receive()

    def status(self):
        return self.process.wait(timeout=PATIENCE)

    def errors(self):
        self.stderr.seek(0)
        return self.stderr.read().decode()

"""A mock chat-completions server. The `model` of a request names the agent that answers it."""

import contextlib
import json
import socketserver
import threading
import traceback

from agent import next_message


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, agents):
        super().__init__(("127.0.0.1", 0), Connection)
        self.agents = agents
        self.crashes = []
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"

    def answer(self, request):
        try:
            message = next_message(self.agents[request["model"]], request["messages"])
        except Exception as error:
            self.crashes.append(traceback.format_exc())
            return "400 Bad Request", {"error": {"message": str(error)}}
        finish_reason = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        return "200 OK", {"object": "chat.completion", "model": request["model"], "choices": [choice]}


class Connection(socketserver.StreamRequestHandler):
    """HTTP/1.1 with keep-alive. http.server would spend longer on the headers than an agent does on its answer."""

    disable_nagle_algorithm = True

    def handle(self):
        while self.rfile.readline():
            length = 0
            while header := self.rfile.readline().strip():
                name, _, value = header.partition(b":")
                if name.lower() == b"content-length":
                    length = int(value)
            status, answer = self.server.answer(json.loads(self.rfile.read(length)))
            body = json.dumps(answer)
            head = f"HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
            self.wfile.write((head + body).encode())


@contextlib.contextmanager
def serving(agents):
    with Server(agents) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

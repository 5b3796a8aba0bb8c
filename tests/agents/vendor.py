"""A stand-in for Respira's plugin on loopback. It keeps to the published contract, and is awkward where
that is silent: wrapped answers, numbers as text, [] for empty objects, and a notice before the JSON."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "respira_00000000-0000-4000-8000-000000000000"


class Vendor(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.playbooks, self.requests, self.restored = {}, [], []
        self.has_v2 = self.has_pretty_routes = self.passes_put = self.names_sessions = True
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def writes(self):
        return [(route, body) for route, body, _ in self.requests if not route.startswith("GET")]

    def answer(self, route, body):
        name = route.rpartition("/")[2]
        if " v2/" in route and not self.has_v2:
            return _error(404, "rest_no_route")
        if re.fullmatch(r"\w+ v1/playbooks/.+", route):
            if name not in self.playbooks:
                return _error(404, "respira_playbook_not_found")
            if route.startswith("DELETE"):
                del self.playbooks[name]
                return 200, True
            self.playbooks[name] |= body
            return 200, {
                "success": True,
                "playbook": {"returns": [], "description": ""} | self.playbooks[name],
            }
        match route:
            case "GET v2/status" | "POST v2/snapshots/session/end":
                return 200, {}
            case "GET v1/context/site-info":
                return 200, {"site_name": "Vendor Site", "wordpress_version": "6.9"}
            case "GET v1/playbooks":
                more = {"invocation_count": "2", "last_invoked_at": "2026-03-01 08:00:00"}
                listed = {
                    key: one | more | {"steps": len(one["steps"])} for key, one in self.playbooks.items()
                }
                return 200, {"data": {"playbooks": listed or []}}
            case "POST v1/playbooks":
                if any("delete" in step["tool"] for step in body["steps"]):
                    return _error(400, "respira_playbook_destructive_tool_refused", hint="Leave it out.")
                self.playbooks[body["id"]] = body
                return 201, {"success": True}
            case "POST v1/abilities/invoke":
                snapshot = {"snapshot": {"recovery_session_id": "Run_1"}} if self.names_sessions else {}
                return 200, {"success": True, "result": {"post_id": 12}} | snapshot
            case "POST v2/snapshots/session/begin":
                return 200, {"session_id": "Begun_1"}
            case "POST v2/snapshots/restore-session":
                self.restored.append(body["session_id"])
                return 200, {"success": True}
            case "GET v2/posts" | "GET v1/posts" | "GET v2/post-types/post/posts":
                return 200, {"posts": [{"id": "1", "title": "Hello"}]}
            case "PUT v2/posts/1":
                return 200, {"id": 1} if "edit_target" in body else {"status": "confirmation_required"}
        return _error(404, "rest_no_route")


def _error(status, code, **data):
    return status, {"code": code, "message": "Refused.", "data": {"status": status} | data}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        vendor, address = self.server, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = query.get("rest_route") or (vendor.has_pretty_routes and address.path.removeprefix("/wp-json"))
        if not path:
            return self._send(200, "<html>Home</html>")
        if self.command in ("PUT", "DELETE") and not vendor.passes_put:
            return self._send(405, "<html>Not allowed</html>")
        route = f"{query.get('_method', self.command)} {path.removeprefix('/respira/')}"
        vendor.requests.append((route, body, self.headers))
        is_known = self.headers["X-Respira-API-Key"] == KEY
        status, content = vendor.answer(route, body) if is_known else _error(401, "respira_invalid_key")
        if content is True:
            return self._send(status, "true")
        return self._send(status, "<b>Notice</b>: [x]\n" + json.dumps(content).replace(": {}", ": []"))

    do_POST = do_PUT = do_DELETE = do_GET

    def _send(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass

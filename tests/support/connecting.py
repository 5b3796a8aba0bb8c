"""Small things that the tests of connections and of hosts share."""


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if text.startswith("#!") else f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


class Person:
    """Answers what connecting asks."""

    def __init__(self, *secrets, trusts=False):
        self.secrets, self.trusts, self.asked = list(secrets), trusts, []

    def trust_host_key(self, host, key_type, fingerprint):
        self.asked.append(f"{host} {key_type} {fingerprint}")
        return self.trusts

    def secret(self, question):
        self.asked.append(question)
        return self.secrets.pop(0) if self.secrets else None

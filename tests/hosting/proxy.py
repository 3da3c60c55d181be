"""Real Caddy with deploy/Caddyfile, kept to loopback and to a certificate authority of its own."""

import json
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

from pyramid_solitaire.cli.embedded import conda
from tests.support.serve import wait_until

DEPLOY = Path(__file__).parents[2] / "deploy"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def caddy(folder, replica_ports):
    """Gives the site's URL, and a TLS context that trusts its certificate."""
    program, port = conda.install("caddy", 2) / "caddy", free_port()
    env = {
        "DOMAIN": f"localhost:{port}",
        "REPLICAS": " ".join(f"127.0.0.1:{replica}" for replica in replica_ports),
        "HOME": str(folder),
        "XDG_DATA_HOME": str(folder),
    }
    adapt = [program, "adapt", "--config", DEPLOY / "Caddyfile"]
    config = json.loads(subprocess.run(adapt, env=env, capture_output=True, check=True).stdout)
    assert config["admin"]["disabled"]
    assert config["apps"]["pki"]["certificate_authorities"]["local"]["install_trust"] is False
    config["apps"]["tls"] = {"automation": {"policies": [{"issuers": [{"module": "internal"}]}]}}
    (server,) = config["apps"]["http"]["servers"].values()
    server["listen"] = [f"127.0.0.1:{port}"]
    server["protocols"] = ["h1", "h2"]
    server["automatic_https"] = {"disable_redirects": True}
    (folder / "caddy.json").write_text(json.dumps(config))

    log = folder / "caddy.log"
    with log.open("wb") as output:
        command = [program, "run", "--config", folder / "caddy.json"]
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)

    def answers():
        assert process.poll() is None, log.read_text()
        try:
            tls = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
            with socket.create_connection(("127.0.0.1", port)) as plain:
                tls.wrap_socket(plain, server_hostname="localhost").close()
        except OSError:
            return None
        # The threaded client of `websockets` now and then hangs in a handshake over TLS 1.3.
        tls.maximum_version = ssl.TLSVersion.TLSv1_2
        return tls

    try:
        yield f"https://localhost:{port}", wait_until(answers)
    finally:
        process.kill()
        process.wait()

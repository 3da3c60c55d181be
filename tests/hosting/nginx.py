"""Real nginx as one process of our own, on loopback, with nothing of the system's configuration."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

from tests.support.serve import wait_until

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port};
        {locations}
    }}
}}
"""


def bare(upstream):
    return f"location / {{ proxy_pass {upstream}; }}"


@contextmanager
def nginx(folder, port, locations):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "These tests need nginx: `apt install nginx`, or `brew install nginx`."
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, locations=locations))
    log = folder / "nginx.log"
    with log.open("ab") as output:
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        process = subprocess.Popen(command, stdout=output, stderr=output)

    def answers():
        assert process.poll() is None, log.read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    try:
        wait_until(answers)
        yield
    finally:
        process.kill()
        process.wait()

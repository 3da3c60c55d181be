"""A certificate authority of the test's own, made with the `openssl` that comes with Postgres."""

import os
import shutil
import subprocess

from pyramid_solitaire.cli.embedded.programs import find_postgres


class Authority:
    """Like most that are made by hand, it names no key usage, which strict checks demand."""

    def __init__(self, folder):
        self._folder = folder
        self.certificate, self._key = self._make("authority", "basicConstraints=critical,CA:TRUE")

    def issue(self, name):
        """The files of a certificate and of its key, for a host or a user of that name."""
        signed = ["-CA", self.certificate, "-CAkey", self._key]
        return self._make(
            name, "basicConstraints=CA:FALSE", f"subjectAltName=DNS:{name}", by=signed
        )

    def _make(self, name, *extensions, by=()):
        certificate, key = self._folder / f"{name}.crt", self._folder / f"{name}.key"
        path = f"{find_postgres(None).path.parent}:{os.environ['PATH']}"
        command = [shutil.which("openssl", path=path), "req", "-config", os.devnull, "-x509"]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
        command += ["-subj", f"/CN={name}", "-keyout", key, "-out", certificate, *by]
        for extension in extensions:
            command += ["-addext", extension]
        subprocess.run(command, check=True, capture_output=True)
        return certificate, key

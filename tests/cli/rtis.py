"""The RTI that SIMWEFT_RTI_ROOT names, started for one test and kept off the network."""

import os
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from conftest import ROOT, TIMEOUT_S

RTI_ROOT = Path(os.environ.get("SIMWEFT_RTI_ROOT", ""))
IS_PORTICO = (RTI_ROOT / "lib/portico.jar").exists()
needs_rti = pytest.mark.skipif(not os.environ.get("SIMWEFT_RTI_ROOT"), reason="SIMWEFT_RTI_ROOT is not set")
needs_server = pytest.mark.skipif(
    IS_PORTICO or not os.environ.get("SIMWEFT_RTI_ROOT"),
    reason="SIMWEFT_RTI_ROOT names no RTI with a server; Portico is kept in one process",
)
PORTICO_LIBRARIES = list(RTI_ROOT.glob("lib/*/librti1516e64.so")) if IS_PORTICO else []
needs_updates = pytest.mark.skipif(
    any(
        b"reflectAttributeValues__II_3I_3_3B_3BIIDII_3I" not in path.read_bytes()
        for path in PORTICO_LIBRARIES
    ),
    reason="this Portico misnames the JNI function that reflects timestamped updates",
)


def build(source, folder):
    """Builds a CMake project of the checkout against the RTI."""
    for command in (["cmake", "-S", ROOT / source, "-B", folder], ["cmake", "--build", folder]):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


def free_port():
    with closing(socket.create_server(("127.0.0.1", 0))) as server:
        return server.getsockname()[1]


class Rti:
    """OpenRTI's server on loopback, or Portico inside the process that uses it."""

    def __init__(self, folder, monkeypatch):
        self.server = None
        if IS_PORTICO:
            (folder / "RTI.rid").write_text("portico.connection = jvm\nportico.loglevel = OFF\n")
            monkeypatch.setenv("RTI_RID_FILE", str(folder / "RTI.rid"))
            monkeypatch.setenv("RTI_HOME", str(RTI_ROOT))
            libraries = [str(path.parent) for path in PORTICO_LIBRARIES]
            monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(libraries))
            self.address = "portico"
            return
        if not (RTI_ROOT / "bin/rtinode").exists():
            pytest.skip("the tests can start only OpenRTI and Portico")
        port = free_port()
        self.address = f"rti://127.0.0.1:{port}"
        self.server = subprocess.Popen([RTI_ROOT / "bin/rtinode", "-i", f"127.0.0.1:{port}"])
        await_listener(self.server, port)

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.wait()


def await_listener(server, port):
    """Returns once a socket in the server's network namespace listens on the port."""
    deadline = time.monotonic() + TIMEOUT_S
    while f":{port:04X} 00000000:0000 0A" not in Path(f"/proc/{server.pid}/net/tcp").read_text():
        assert server.poll() is None and time.monotonic() < deadline, "the RTI did not start"
        time.sleep(0.01)

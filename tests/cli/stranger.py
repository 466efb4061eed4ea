"""Drives a federate that has none of Simweft's code, and packs RPR's bytes for it."""

import math
import struct
import subprocess
import threading
from dataclasses import dataclass

from conftest import TIMEOUT_S


@dataclass
class Callback:
    verb: str
    subject: str
    time: float | None
    tag: bytes
    values: dict[str, bytes]


def unhex(text):
    return bytes.fromhex(text.strip("-"))


class Stranger:
    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.watchdog = threading.Timer(TIMEOUT_S, self.process.kill)
        self.watchdog.start()
        self.heard = []
        self.late = False
        self.read()

    def read(self):
        while (words := self.process.stdout.readline().split()) != ["ok"]:
            assert words, "the federate has ended"
            if words == ["late"]:
                self.late = True
                continue
            verb, subject, time, tag, *rest = words
            values = {name: unhex(data) for name, data in zip(rest[::2], rest[1::2], strict=True)}
            self.heard.append(
                Callback(verb, subject, None if time == "-" else float(time), unhex(tag), values)
            )

    def __call__(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        self.read()

    def post(self, verb, subject, time="-", tag=b"", **values):
        """An update or an interaction."""
        self(
            verb, subject, time, tag.hex() or "-", *(f"{name} {data.hex()}" for name, data in values.items())
        )

    def all(self, verb, subject, *names):
        """The callbacks so far that have these attributes or parameters."""
        return [
            heard
            for heard in self.heard
            if (heard.verb, heard.subject) == (verb, subject) and heard.values.keys() >= set(names)
        ]

    def state(self, name):
        """An object's latest values. The RTI splits an update whose attributes travel in different ways."""
        return {key: data for heard in self.all("reflect", name) for key, data in heard.values.items()}

    def expect(self, verb, subject, *names, count=1):
        while len(found := self.all(verb, subject, *names)) < count:
            self("listen")
        return found[count - 1]

    def stop(self):
        self.watchdog.cancel()
        self.process.kill()
        self.process.communicate()


def geocentric(latitude, longitude, height=0):
    """WGS 84, by the textbook's formula."""
    flattening = 1 / 298.257223563
    e2 = flattening * (2 - flattening)
    phi, lam = math.radians(latitude), math.radians(longitude)
    n = 6378137 / math.sqrt(1 - e2 * math.sin(phi) ** 2)
    across = (n + height) * math.cos(phi)
    return across * math.cos(lam), across * math.sin(lam), (n * (1 - e2) + height) * math.sin(phi)


def spatial(position, velocity=(0, 0, 0)):
    """DRM_FPW."""
    return struct.pack(">B7x3dB3x3f3f", 2, *position, 0, 0, 0, 0, *velocity)


def position_of(data):
    return struct.unpack_from(">3d", data, 8)


def dis_tag(seconds):
    return b"%08X\0" % (int(seconds / 3600 * 2**31) << 1)


def unicode_string(text):
    return struct.pack(">i", len(text)) + text.encode("utf-16-be")

"""The installed wheel, which scripts/test puts on PYTHONPATH."""

import pytest

sw = pytest.importorskip("simweft", reason="the wheel is not installed: run scripts/test")

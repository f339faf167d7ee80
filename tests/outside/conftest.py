from collections.abc import Iterator
from pathlib import Path

import pytest

from programs import Office


@pytest.fixture
def office(tmp_path: Path) -> Iterator[Office]:
    office = Office(tmp_path / "office")
    office.edit("# retry = ", 'retry = [{ every = "500ms", times = 4 }] # ')
    office.start()
    yield office
    office.kill()

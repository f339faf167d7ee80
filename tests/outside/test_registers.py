"""The registers of Trafford and Montpellier, as the towns publish them and saved in other ways."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest

from programs import Program

SAMPLES = Path(os.environ["PARCEL_SAMPLES"]).resolve()
WINDOWS = ("--encoding", "windows-1252")
AREA = ("--area", "TOTALE")


class Registry(Program):
    def __init__(self, folder: Path) -> None:
        super().__init__("permit-office", folder, "office.toml")

    def load(self, file: Path, *flags: str) -> Any:
        self.run("parcels", "import", str(file), *flags)
        return self.parcels()

    def refusal(self, file: Path, *flags: str) -> str:
        command = [*self.command, "parcels", "import", str(file), *flags]
        outcome = subprocess.run(command, capture_output=True, text=True, check=False)
        assert outcome.returncode == 1 and self.parcels() == []
        return outcome.stderr

    def parcels(self) -> Any:
        return json.loads(self.run("parcels", "list", "--json"))


def test_trafford_has_its_geodesic_areas_in_any_order(tmp_path: Path) -> None:
    published = SAMPLES / "trafford.geojson"
    parcels = Registry(tmp_path / "published").load(published)

    assert len({parcel["parcel_id"] for parcel in parcels}) == 427
    assert sum(parcel["name"].startswith("Unnamed parcel") for parcel in parcels) == 314
    assert sum(parcel["area_m2"] for parcel in parcels) == pytest.approx(9_486_478, abs=50)
    areas = {(parcel["name"], parcel["area_m2"]) for parcel in parcels}
    assert {("Longford Park", 291_222), ("Victoria Park", 73_407)} <= areas

    collection = json.loads(published.read_text())
    collection["features"].reverse()
    resaved = tmp_path / "resaved.json"
    resaved.write_text(json.dumps(collection, indent=1, sort_keys=True), encoding="utf-8-sig")
    assert Registry(tmp_path / "resaved").load(resaved) == parcels


def test_montpellier_needs_its_encoding_and_then_adds_up(tmp_path: Path) -> None:
    registry = Registry(tmp_path)
    assert "--encoding" in registry.refusal(SAMPLES / "montpellier.csv", *AREA)

    parcels = registry.load(SAMPLES / "montpellier.csv", *WINDOWS, *AREA)

    assert len(parcels) == 203
    assert sum(parcel["area_m2"] for parcel in parcels) == 4_751_277
    assert {
        "parcel_id": "1",
        "name": "Esplanade Paul Valéry",
        "area_m2": 11_905,
        "lon": 3.844234,
        "lat": 43.598476,
    } in parcels


def test_lambert_93_never_loads_as_degrees(tmp_path: Path) -> None:
    registry, points = Registry(tmp_path / "points"), SAMPLES / "montpellier.geojson"
    assert "--encoding" in registry.refusal(points, *AREA)
    assert "ogr2ogr" in registry.refusal(points, *WINDOWS, *AREA)

    parcels = registry.load(points, *WINDOWS, *AREA, "--lon", "XCOORD", "--lat", "YCOORD")

    table = Registry(tmp_path / "table").load(SAMPLES / "montpellier.csv", *WINDOWS, *AREA)
    assert parcels == table


@pytest.mark.parametrize(
    ("separator", "thousands", "decimal", "encoding"),
    [(";", ".", ",", "utf-8-sig"), (",", ",", ".", "utf-8"), ("\t", "\u202f", ",", "utf-16")],
)
def test_montpellier_from_a_spreadsheet_is_the_same(
    tmp_path: Path, separator: str, thousands: str, decimal: str, encoding: str
) -> None:
    published = SAMPLES / "montpellier.csv"
    header, *rows = csv.reader(io.StringIO(published.read_text(encoding="cp1252")))
    header = [name.split(",")[0].title() for name in header]
    for row in rows:
        area = header.index("Totale")
        row[area] = f"{int(row[area]):,}".replace(",", thousands)
        for coordinate in map(header.index, ("Xcoord", "Ycoord")):
            row[coordinate] = row[coordinate].replace(",", decimal)
    total = ["Total", "", "", "", "", "4751277"]
    resaved = tmp_path / "resaved.csv"
    with resaved.open("w", encoding=encoding, newline="") as file:
        lines = [["Espaces verts"], [], header, *reversed(rows), [""] * len(header), total]
        csv.writer(file, delimiter=separator).writerows(lines)

    parcels = Registry(tmp_path / "resaved").load(
        resaved, *AREA, "--encoding", encoding.removesuffix("-sig")
    )

    assert parcels == Registry(tmp_path / "published").load(published, *WINDOWS, *AREA)

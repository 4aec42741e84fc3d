import pytest

import segtrack
from segtrack.settings import SegmentSettings
from segtrack.settings_files import GROUPS


def test_every_group_survives_a_round_trip(tmp_path):
    groups = {group: group() for group in GROUPS.values()} | {SegmentSettings: SegmentSettings(spatial_radius=None)}
    segtrack.write_settings(tmp_path / "é.json", groups.values())
    assert segtrack.read_settings(tmp_path / "é.json") == groups
    assert {"segment", "quantize", "track", "motion", "export"} <= set(GROUPS)
    with pytest.raises(segtrack.OutputExistsError):
        segtrack.write_settings(tmp_path / "é.json", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1"),
        ("[]", "JSON object"),
        ('{"detail": 1}', "no section called detail"),
        ('{"segment": 1}', "JSON object"),
        ('{"segment": {"detial": 1}}', "no setting called detial"),
        ('{"segment": {"detail": 2}}', "from 0 to 1"),
        ('{"segment": {"detail": 0, "detail": 1}}', "given twice"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text, encoding="utf-8-sig")
    with pytest.raises(segtrack.FileError, match=cause):
        segtrack.read_settings(tmp_path / "a.json")

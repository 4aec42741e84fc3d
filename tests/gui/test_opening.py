import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QFileDialog

from segtrack.samples import sample_paths
from window_driver import LEFT


def test_the_empty_window_offers_the_samples(user):
    cards = user.window.welcome.cards
    assert list(cards) == sample_paths()
    QTest.mouseClick(cards[sample_paths()[-1]], LEFT)
    user.settle()
    assert user.document.project.path == sample_paths()[-1]
    assert not user.window.welcome.isVisible()


def test_opening_by_dialog(user, stripes):
    user.press("Ctrl+O")
    user.choose_file(stripes)
    assert user.document.project.path == stripes


def test_opening_by_drop(user, stripes):
    user.drop(stripes)
    assert user.document.project.path == stripes


@pytest.mark.parametrize(("answer", "is_still"), [("Separate images", True), ("Frames of a video", False)])
def test_a_dropped_folder_is_asked_about(user, clip, answer, is_still):
    user.drop(clip)
    user.answer(answer)
    assert user.document.project.video.is_still == is_still


@pytest.mark.parametrize("name", ["missing.png", "empty.png", "truncated.png", "text.jpg", "text.mp4", "<b>x.png"])
def test_a_bad_file_gets_a_sentence_and_the_work_stays(user, stripes, tmp_path, name):
    contents = {"empty": b"", "truncated": stripes.read_bytes()[:70], "text": b"not a picture"}
    path = tmp_path / name
    if path.stem in contents:
        path.write_bytes(contents[path.stem])
    user.open(stripes)
    user.click(5, 5)
    user.open(path)
    assert name in user.notice
    assert "went wrong" not in user.notice
    assert user.window.status.banner.message.textFormat() == Qt.TextFormat.PlainText
    assert not user.dialog()
    assert (user.document.project.path, len(user.objects)) == (stripes, 1)


def test_opening_over_unsaved_objects_asks_first(user, stripes, clip):
    user.open(stripes)
    user.click(5, 5)
    user.open(clip)
    user.answer("Cancel")
    assert len(user.objects) == 1
    user.open(clip)
    user.answer("Save")
    assert user.dialog(QFileDialog)
    user.answer("Cancel")
    assert len(user.objects) == 1
    user.open(clip)
    user.answer("Discard")
    assert user.document.project.path == clip
    user.press("Right")
    assert user.frame == 1


@pytest.mark.parametrize(("answer", "stays"), [("Cancel", True), ("Discard", False)])
def test_closing_with_unsaved_objects_asks_first(user, stripes, answer, stays):
    user.open(stripes)
    user.click(5, 5)
    user.press("Ctrl+Q")
    user.answer(answer)
    assert user.window.isVisible() == stays


def test_settings_outlive_the_file(user, stripes):
    user.open(stripes)
    user.type_into(user.editor.segment.panel.fields["color_radius"].box, "9")
    user.press("Return")
    user.open(stripes)
    assert user.editor.segment.segmenter.current.settings["color_radius"] == 9

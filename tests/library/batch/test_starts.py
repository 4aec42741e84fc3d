import pytest

from segtrack import FileError
from segtrack.batch import Start, read_box_table


def table(tmp_path, text, clips=()):
    (tmp_path / "boxes.csv").write_bytes(text.encode())
    return read_box_table(tmp_path / "boxes.csv", clips)


@pytest.mark.parametrize(
    "text",
    [
        "clip,frame,x,y,w,h\né.mp4,3,1.5,2,30,40",
        "é.mp4,3,1.5,2,30,40\n",
        "\ufeffVideo;Frame;Left;Top;Width (px);Height (px);\r\n;;;;;;\r\né.mp4;3;1,5;2;30;40;\r\n\r\n",
        "My boxes\n\nnote\th\tw\ty\tx\tframe\tclip\nok\t40\t30\t2\t1.5\t3.0\té.mp4",
        'clip, frame, box\né.mp4, 3, "1.5,2,30,40"',
    ],
)
def test_tables_are_read_however_they_were_saved(tmp_path, text):
    assert table(tmp_path, text) == {tmp_path / "é.mp4": [Start(3, [1.5, 2, 30, 40])]}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no boxes"),
        ("a,0,1,2,3", "line 2, h must be a number"),
        ("a,0,1,5,2,3,4,x", "line 2 has more cells"),
        ("a,0.5,1,2,3,4", "whole number"),
        ('a,0,"1,234",2,3,4', "decimals or thousands"),
        ("a,0,1,2,3,4,cat\na,0,5,6,7,8,cat", "line 3, cat has a second box"),
    ],
)
def test_a_wrong_row_is_named(tmp_path, rows, cause):
    with pytest.raises(FileError, match=cause):
        table(tmp_path, f"clip,frame,x,y,w,h,name\n{rows}")


def test_a_row_may_name_a_given_clip_by_its_stem(tmp_path):
    clips = [tmp_path / "x/a.mp4", tmp_path / "x/b.mp4", tmp_path / "y/b.mp4"]
    assert list(table(tmp_path, "a,0,1,2,3,4\ny\\b.mp4,0,1,2,3,4", clips)) == [clips[0], clips[2]]
    with pytest.raises(FileError, match="several clips"):
        table(tmp_path, "b,0,1,2,3,4", clips)

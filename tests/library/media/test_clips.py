import os
from fractions import Fraction

import av
import numpy as np
import pytest

from media_files import X264, cut, number_of, numbered, straight_decode, write_clip, write_numbered
from segtrack.errors import FileError
from segtrack.media import open_video
from segtrack.media.containers import Container

OPEN_GOP = {"x264-params": X264["x264-params"] + ":open-gop=1"}
MPEG = {"g": "12", "bf": "2"}
VPX = {"g": "20", "deadline": "realtime", "cpu-used": "8"}
ORDER = 61, 29, 30, 89, 0, *range(48, 25, -1)

# The last column says whether the headers alone should give the index.
CLIPS = [
    ("mp4", "libx264", X264, True),
    ("mp4", "libx264", OPEN_GOP, True),
    ("mp4", "libx264", {"x264-params": "keyint=15:intra-refresh=1"}, True),
    ("mkv", "libx264", OPEN_GOP, True),
    ("ts", "libx264", OPEN_GOP, True),
    ("m2ts", "libx264", {"x264-params": X264["x264-params"] + ":interlaced=1"}, True),
    ("flv", "libx264", X264, True),
    ("avi", "libx264", X264, False),
    ("h264", "libx264", X264, False),
    ("mov", "libx265", {"x265-params": "keyint=15:log-level=none", "preset": "ultrafast"}, True),
    ("webm", "libvpx-vp9", VPX, True),
    ("webm", "libvpx", VPX, True),
    ("avi", "mpeg4", MPEG, False),
    ("mpg", "mpeg2video", MPEG, False),
    ("wmv", "wmv2", {}, False),
    ("avi", "mjpeg", {"strict": "-1"}, True),
    ("mjpeg", "mjpeg", {"strict": "-1"}, False),
    ("mkv", "ffv1", {}, True),
    ("y4m", "rawvideo", {}, True),
]


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    """So that every jump is a real seek."""
    monkeypatch.setattr("segtrack.media.video.CACHE_BYTES", 0)


@pytest.fixture
def decoded(monkeypatch):
    """The frames that have been decoded so far."""
    frames, decode = [], Container.frames
    monkeypatch.setattr(Container, "frames", lambda *given: (frames.append(f) or f for f in decode(*given)))
    return frames


def assert_exact(path, order=ORDER):
    right, video = straight_decode(path), open_video(path)
    assert len(video) == len(right)
    assert np.array_equal(list(video), right)
    for index in order:
        assert np.array_equal(video[index], right[index]), index
    assert (np.diff(video.times) > 0).all()
    return video


def remux(source, target, change):
    with av.open(source) as old, av.open(target, "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in change([packet for packet in old.demux() if packet.size]):
            packet.stream = stream
            new.mux(packet)
    return target


@pytest.mark.parametrize(("suffix", "codec", "options", "by_headers"), CLIPS)
def test_frames_are_exact_in_any_order(tmp_path, decoded, suffix, codec, options, by_headers):
    path = write_numbered(tmp_path / f"a.{suffix}", 90, codec, options)
    assert np.allclose(open_video(path).times, np.arange(90) / 25)
    assert not by_headers or len(decoded) < 50
    video = assert_exact(path)
    assert [number_of(frame) for frame in video.frames(range(89, -1, -1))] == list(range(89, -1, -1))
    assert video.warning is None


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_a_jump_decodes_only_from_the_keyframe_before(tmp_path, decoded, suffix):
    video = open_video(write_numbered(tmp_path / f"a.{suffix}", 90))
    assert len(video) == 90
    decoded.clear()
    assert number_of(video[62]) == 62
    assert len(decoded) == 3


def test_variable_frame_rate(tmp_path):
    video = open_video(write_numbered(tmp_path / "a.mp4", 5, ms=[0, 33, 66, 166, 200]))
    assert video.times.tolist() == [0, 0.033, 0.066, 0.166, 0.2]
    assert [number_of(frame) for frame in video] == [0, 1, 2, 3, 4]


def test_a_clip_trimmed_by_an_edit_list(tmp_path):
    def start_at_seven(packets):
        shift = int(Fraction(7, 25) / packets[0].time_base)
        for packet in packets:
            packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
        return packets

    path = remux(write_numbered(tmp_path / "a.mp4", 97), tmp_path / "b.mp4", start_at_seven)
    assert number_of(assert_exact(path)[0]) == 7


def test_a_recording_that_starts_between_keyframes(tmp_path):
    path = remux(write_numbered(tmp_path / "a.ts", 120, options=OPEN_GOP), tmp_path / "b.ts", lambda all: all[5:])
    assert number_of(assert_exact(path)[0]) == 15


def test_recordings_that_were_joined(tmp_path):
    path = write_numbered(tmp_path / "a.ts", 45)
    path.write_bytes(path.read_bytes() * 2)
    assert np.allclose(assert_exact(path).times, np.arange(90) / 25)


def test_a_hidden_vp9_packet_is_no_frame(tmp_path, decoded):
    def hide_one(packets):
        content = bytes(packets[39])
        # A copy with show_frame cleared; the intra_only bit that then follows shifts the rest of its header.
        hidden = av.Packet(bytes([content[0] & ~0x02]) + content[1:])
        hidden.pts, hidden.dts, hidden.time_base = packets[39].pts, packets[39].dts, packets[39].time_base
        return [*packets[:39], hidden, *packets[40:]]

    path = remux(write_numbered(tmp_path / "a.webm", 90, "libvpx-vp9", VPX), tmp_path / "b.webm", hide_one)
    video = open_video(path)
    assert len(video) == 89
    assert len(decoded) < 50
    assert [number_of(video[index]) for index in (38, 39, 88)] == [38, 40, 89]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_and_mirroring(tmp_path, degrees, mirrored):
    stored = np.zeros((32, 64, 3), np.uint8)
    stored[:16, :16] = 255
    path = write_clip(tmp_path / "a.mp4", [stored] * 3, setup=lambda s: s.set_display_rotation(degrees, hflip=mirrored))
    right = np.rot90(stored, degrees // 90)[:, :: -1 if mirrored else 1]
    video = open_video(path)
    assert video.shape == right.shape[:2]
    for frame in *video, video.raw(2):
        assert frame.flags.c_contiguous
        assert np.array_equal(frame > 127, right > 127)


def test_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    video = open_video(write_numbered(tmp_path / "a.mp4", 6, setup=widen))
    assert video.shape == video[5].shape[:2] == (48, 96)
    assert number_of(video[5]) == 5


def flat_clip(path, yuv, size=(64, 48), layout="yuv444p", **tags):
    frame = av.VideoFrame(*size, layout)
    for plane, value in zip(frame.planes, yuv, strict=True):
        np.frombuffer(plane, np.uint16 if "10" in layout else np.uint8)[:] = value

    def tag(stream):
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
            setattr(frame, name, value)

    return open_video(write_clip(path, [frame], options={"qp": "0"}, layout=layout, setup=tag))


@pytest.mark.parametrize(
    ("yuv", "settings"),
    [
        ((81, 90, 240), {"colorspace": 6}),
        ((63, 102, 240), {"colorspace": 1}),
        ((54, 99, 255), {"colorspace": 1, "color_range": 2}),
        ((81, 90, 240), {}),
        ((63, 102, 240), {"size": (1280, 720)}),
        ((81, 90, 240), {"size": (1280, 720), "colorspace": 6}),
    ],
)
def test_colour_matrix_and_range(tmp_path, yuv, settings):
    assert np.allclose(flat_clip(tmp_path / "a.mp4", yuv, **settings)[0], (255, 0, 0), atol=2)


@pytest.mark.parametrize(("transfer", "white"), [(16, 0.58), (18, 0.75)])
def test_hdr_is_not_washed_out(tmp_path, transfer, white):
    def clip(level, v=512):
        tags = {"colorspace": 9, "color_primaries": 9, "color_trc": transfer}
        return flat_clip(tmp_path / f"{level}.mp4", (round(64 + 876 * level), 512, v), layout="yuv444p10le", **tags)

    # ITU-R BT.2408 puts an 18% grey card at 38% of either signal.
    black, gray, paper, lamp = (clip(level)[0].mean() for level in (0, 0.38, white, 0.9))
    assert black == 0
    assert 95 < gray < 125
    assert 200 < paper < lamp - 10
    reddish = clip(0.4, v=570)
    assert reddish.raw(0).dtype == np.uint16
    assert np.ptp(reddish[0]) > 1.5 * np.ptp(reddish.raw(0)) / 257


@pytest.mark.parametrize("layout", ["gray12le", "gray16le"])
def test_deep_grey_keeps_its_values_and_has_one_range(tmp_path, layout):
    frames = [av.VideoFrame.from_ndarray(np.full((16, 16), value, np.uint16), layout) for value in (300, 1300, 500)]
    video = open_video(write_clip(tmp_path / "a.mkv", frames, "ffv1", {}, layout=layout))
    assert [frame.max() for frame in video] == [0, 255, 51]
    assert video.raw(2).tolist() == [[500] * 16] * 16


@pytest.mark.parametrize(("alpha", "channels"), [([0, 255], 4), ([0, 0], 3), ([255, 255], 3)])
def test_alpha_is_kept_where_it_is_used(tmp_path, alpha, channels):
    pixels = np.dstack([numbered(5), np.tile(np.uint8(alpha), (48, 32))])
    frames = [av.VideoFrame.from_ndarray(pixels, "rgba") for _ in range(2)]
    video = open_video(write_clip(tmp_path / "a.mov", frames, "png", {}, layout="rgba"))
    video[0][:] = 9
    assert np.array_equal(list(video), [pixels[..., :channels]] * 2)


@pytest.mark.parametrize(
    ("suffix", "settings"),
    [
        ("mp4", {"muxer": {"movflags": "faststart"}}),
        ("mp4", {"muxer": {"movflags": "frag_keyframe+empty_moov"}}),
        ("mkv", {}),
        ("ts", {}),
        ("avi", {"codec": "mjpeg", "options": {"strict": "-1"}}),
    ],
)
@pytest.mark.parametrize("share", [0.613, 0.731, 0.857])
def test_a_truncated_clip_gives_the_frames_it_has(tmp_path, suffix, settings, share):
    grain = np.random.default_rng(0).integers(0, 60, (90, 48, 64, 1), np.uint8)
    path = write_clip(tmp_path / f"a.{suffix}", [numbered(n) ^ grain[n] for n in range(90)], **settings)
    whole = straight_decode(path)
    video = open_video(cut(path, share))
    frames = list(video)
    assert 90 * share - 15 < len(frames) == len(video) < 90
    assert f"has {len(video)} readable frames" in video.warning
    for frame, time in zip(frames, video.times, strict=True):
        assert np.array_equal(frame, whole[round(time * 25)])
    assert np.array_equal(video[-1], frames[-1])


def test_a_clip_that_lost_its_index(tmp_path):
    with pytest.raises(FileError, match="truncated"):
        open_video(cut(write_numbered(tmp_path / "a.mp4", 90), 0.5))


def test_damage_in_the_middle_keeps_later_frames_in_place(tmp_path):
    path = write_numbered(tmp_path / "a.mp4", 90, options={"g": "15", "bf": "0", "sc_threshold": "0"})
    with av.open(path) as file:
        packet = list(file.demux())[29]
    content = bytearray(path.read_bytes())
    content[packet.pos : packet.pos + packet.size] = b"\xff" * packet.size
    path.write_bytes(content)
    video = open_video(path)
    assert [number_of(frame) for frame in video] == [*range(29), 28, *range(30, 90)]
    assert "damaged at frame 29" in video.warning


def test_a_frame_that_the_decoder_patched_up_is_reported(tmp_path):
    grain = np.random.default_rng(0).integers(0, 256, (5, 96, 128, 3), np.uint8)
    path = write_clip(tmp_path / "a.avi", grain, "mpeg4", {})
    with av.open(path) as file:
        packet = list(file.demux())[3]
    content = bytearray(path.read_bytes())
    content[packet.pos + packet.size // 2 : packet.pos + packet.size] = bytes(packet.size - packet.size // 2)
    path.write_bytes(content)
    video = open_video(path)
    assert len(list(video)) == 5
    assert "damaged at frame 3" in video.warning


def test_sound_alone(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as file:
        stream, silence = (
            file.add_stream("aac", 8000),
            av.AudioFrame.from_ndarray(np.zeros((1, 4096), "f4"), "fltp", "mono"),
        )
        silence.sample_rate = 8000
        file.mux(stream.encode(silence) + stream.encode())
    with pytest.raises(FileError, match="no video"):
        open_video(tmp_path / "a.mp4")


def test_a_huge_clip_is_refused_from_its_header(tmp_path):
    path = write_numbered(tmp_path / "a.ivf", 1, "libvpx", VPX)
    content = bytearray(path.read_bytes())
    content[12:16] = content[50:54] = (16_000).to_bytes(2, "little") * 2
    path.write_bytes(content)
    with pytest.raises(FileError, match="limit"):
        open_video(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n"),
        ("list.mp4", "ffconcat version 1.0\nfile a.ts\n"),
    ],
)
def test_playlists_are_not_followed(tmp_path, name, text):
    write_numbered(tmp_path / "a.ts", 5)
    (tmp_path / name).write_text(text)
    assert len(straight_decode(tmp_path / name)) == 5
    with pytest.raises(FileError, match="not an image or video"):
        open_video(tmp_path / name)


@pytest.mark.skipif(os.name == "nt", reason="needs a colon in a file name")
def test_a_name_like_an_address_is_a_local_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_numbered(tmp_path / "a.ts", 5)
    with pytest.raises(FileError, match="no such file"):
        open_video("concat:a.ts")
    write_numbered(tmp_path / "b.mp4", 3).rename("concat:a.ts")
    assert len(open_video("concat:a.ts")) == 3


def test_tags_need_not_be_utf8(tmp_path):
    path = write_numbered(tmp_path / "a.avi", 3, "mpeg4", {}, setup=lambda stream: stream.metadata.update(title="Cafe"))
    before, after = path.read_bytes().split(b"Cafe")
    path.write_bytes(before + "Café".encode("latin-1") + after)
    assert len(open_video(path)) == 3

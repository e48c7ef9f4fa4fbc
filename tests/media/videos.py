"""Videos as each maker's cameras write them. All were shot at 14:05:01 on 12 March 2019, in Rome."""

import struct
from fractions import Fraction

from PIL import Image

from tests.media import samples
from tests.media.samples import ROME, TAKEN, clip, iso_box, video

IN_UTC = 1552395901
ON_LOCAL_CLOCK = IN_UTC + 3600
_CANON = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_SONY = b"USMT" + bytes.fromhex("21d24fcebb88695cfac9c740")


def _thumbnail():
    jpeg = samples.jpeg_bytes(exif=samples.exif(main={0x010F: "Maker", 0x0110: "One"}))
    return jpeg[:2] + jpeg[jpeg.index(b"\xff\xe1") :]  # cameras write no JFIF segment


def canon(path):
    return video(path, IN_UTC, user_data=iso_box(b"CNTH", iso_box(b"CNDA", _thumbnail())))


def newer_canon(path):
    boxes = []
    for name, values in {b"CMT1": {0x010F: "Maker", 0x0110: "One"}, b"CMT2": {0x9003: TAKEN}}.items():
        directory = Image.Exif()
        directory.update(values)
        boxes.append(iso_box(name, directory.tobytes()[6:]))
    return video(path, IN_UTC, boxes=iso_box(b"uuid", _CANON, *boxes))


def panasonic(path):
    return video(path, IN_UTC, user_data=iso_box(b"PANA", bytes(0x4068), _thumbnail()))


def nikon(path):
    texts = {1: "Maker", 2: "One", 0x12: TAKEN, 0x19: "+01:00", 0x1200001: "N", 0x1200003: "E"}
    records = [
        struct.pack(">IHH", tag, 2, len(text) + 1) + text.encode() + b"\0" for tag, text in texts.items()
    ]
    for tag in (2, 4):
        records.append(
            struct.pack(">IHH6I", 0x1200000 + tag, 5, 3, *(n for part in ROME[tag] for n in (int(part), 1)))
        )
    return video(path, ON_LOCAL_CLOCK, user_data=iso_box(b"NCDT", iso_box(b"NCTG", *records)))


def sony(path):
    xml = (
        b'<?xml version="1.0"?><NonRealTimeMeta><CreationDate value="2019-03-12T14:05:01+01:00"/>'
        b'<Device manufacturer="Maker" modelName="One"/><AcquisitionRecord><Group name="ExifGPS">'
        b'<Item name="LatitudeRef" value="N"/><Item name="Latitude" value="41:54:0.000"/>'
        b'<Item name="LongitudeRef" value="E"/><Item name="Longitude" value="12:30:0.000"/>'
        b"</Group></AcquisitionRecord></NonRealTimeMeta>"
    )
    handler = iso_box(b"hdlr", bytes(8), b"nrtm", bytes(13))
    path.write_bytes(
        video(path, IN_UTC).read_bytes()
        + iso_box(b"meta", bytes(4), handler, iso_box(b"xml ", bytes(4), xml))
    )
    return path


def older_sony(path):
    zone = iso_box(b"MTDT", struct.pack(">HHIHHh", 1, 12, 11, 0x55C4, 0, 60))
    return video(path, IN_UTC, boxes=iso_box(b"uuid", _SONY, zone))


def fujifilm(path):
    values = {0x010F: b"Maker\0", 0x0110: b"One  \0", 0x9003: TAKEN.encode() + b"\0"}
    entries, place = b"", 2 + 12 * len(values) + 4
    for tag, value in values.items():
        entries, place = entries + struct.pack("<HHII", tag, 2, len(value), place), place + len(value)
    note = iso_box(b"MVTG", bytes(16), struct.pack("<H", len(values)), entries, bytes(4), *values.values())
    return video(path, ON_LOCAL_CLOCK, user_data=note)


def olympus(path):
    note = b"OLYMPUS DIGITAL CAMERA\0\0E-M5\0".ljust(200, b"\0")
    return video(path, ON_LOCAL_CLOCK, user_data=iso_box(b"TAGS", note))


def gopro(path):
    return video(path, ON_LOCAL_CLOCK, user_data=iso_box(b"FIRM", b"HD9.01.01.60.00"))


def newer_gopro(path):
    settings = b"MINFc\x01\0\x0cHERO12 Black" + b"TZONs\x02\0\x01\0\x3c\0\0"
    return video(path, IN_UTC, user_data=iso_box(b"FIRM", b"H23.01") + iso_box(b"GPMF", settings))


def avchd(path):
    import av

    packs = {0x18: "02201903", 0x19: "12140501", 0xB1: "4e000000", 0xB2: "00290001", 0xB3: "00360001"}
    packs |= {0xB4: "00000001", 0xB5: "45000000", 0xB6: "000c0001", 0xB7: "001e0001", 0xB8: "00000001"}
    packs[0xE0] = "01083001"
    note = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM" + bytes([len(packs)])
    note += b"".join(bytes([kind]) + bytes.fromhex(value) for kind, value in packs.items())
    unit = b"\0\0\1\6\5" + bytes([len(note)]) + note.replace(b"\0\0\0", b"\0\0\3\0") + b"\x80"
    with av.open(str(path), "w") as container:
        track = container.add_stream("libx264", 25)
        track.width, track.height = samples.SIZE
        frames = [av.VideoFrame.from_image(samples.picture()) for _ in range(4)]
        for packet in [each for frame in [*frames, None] for each in track.encode(frame)]:
            noted = av.Packet(bytes(packet).replace(b"\0\0\1\x65", unit + b"\0\0\1\x65"))
            noted.pts, noted.dts, noted.time_base, noted.stream = (
                packet.pts,
                packet.dts,
                packet.time_base,
                track,
            )
            container.mux(noted)
    return path


def dv(path):
    """Wide, and in whichever container."""
    import av

    tape = path.with_name("tape.dv")
    settings = {"pix_fmt": "yuv420p", "sample_aspect_ratio": Fraction(64, 45)}
    stamp = {"creation_time": "2019-03-12T14:05:01Z"}  # FFmpeg writes it in the frames as it is
    clip(tape, "dvvideo", samples.picture((720, 576)), frames=2, rate=25, metadata=stamp, **settings)
    with av.open(str(tape)) as source, av.open(str(path), "w") as container:
        track = container.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = track
                container.mux(packet)
    return tape.replace(path) if path.suffix == ".dv" else tape.unlink() or path


def avi(path, stamp=b"TUE MAR 12 14:05:01 2019\n\0", kind=b"IDIT"):
    data = clip(path, "mjpeg", pix_fmt="yuvj420p").read_bytes()
    start = data.rindex(b"JUNK", 0, data.index(b"movi"))  # room that FFmpeg leaves in the header
    (room,) = struct.unpack_from("<I", data, start + 4)
    chunks = kind + struct.pack("<I", 200) + stamp.ljust(200, b"\0") + b"JUNK" + struct.pack("<I", room - 208)
    path.write_bytes(data[:start] + chunks + data[start + len(chunks) :])
    return path


MAKERS = [
    (canon, "mov"),
    (newer_canon, "mp4"),
    (panasonic, "mp4"),
    (nikon, "mov"),
    (sony, "mp4"),
    (older_sony, "mp4"),
    (fujifilm, "mov"),
    (olympus, "mov"),
    (gopro, "mp4"),
    (newer_gopro, "mp4"),
    (avchd, "mts"),
    (dv, "dv"),
    (dv, "avi"),
    (dv, "mov"),
    (avi, "avi"),
]

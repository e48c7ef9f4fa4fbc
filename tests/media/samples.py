"""Small files of every format, made here so that the right answers are known."""

import json
import struct
from io import BytesIO

import numpy as np
import pillow_heif
import pylibjxl
from PIL import Image, PngImagePlugin

from tagger.media.facts import Box
from tagger.media.folders import describe
from tagger.media.metadata import read_facts
from tagger.media.xmp.packet import NAMESPACES

pillow_heif.register_heif_opener()

SIZE = (120, 80)
MARK = Box(0.1, 0.2, 0.2, 0.3)  # the red patch, in the stored frame
TAKEN = "2019:03:12 14:05:01"
ROME = {1: "N", 2: (41.0, 54.0, 0.0), 3: "E", 4: (12.0, 30.0, 0.0)}
LIVE_PHOTO = "0A1B2C3D-0000-4000-8000-123456789ABC"


def facts(path):
    return read_facts(describe(path))


def tags(path):
    return {tag.name: tag.box and tuple(round(side, 3) for side in tag.box) for tag in facts(path).people}


def picture(size=SIZE, shade=0):
    image = Image.new("RGB", size, (shade, 90, 160))
    left, top, width, height = np.array(MARK) * (*size, *size)
    image.paste((255, 0, 0), tuple(round(edge) for edge in (left, top, left + width, top + height)))
    return image


def red_patch(image):
    pixels = np.asarray(image).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 100)
    corner = np.array([columns.min(), rows.min()]) / image.size
    return Box(*corner, *(np.array([columns.max() + 1, rows.max() + 1]) / image.size - corner))


def exif(taken=TAKEN, gps=None, orientation=None, main=(), details=()):
    block = Image.Exif()
    block.update({0x010F: "Canon", 0x0110: "Canon EOS R", **dict(main)})
    if orientation is not None:
        block[0x0112] = orientation
    if details := dict(details) | ({0x9003: taken} if taken is not None else {}):
        block[0x8769] = details
    if gps:
        block[0x8825] = gps
    return block.tobytes()


def photo(path, xmp=None, image=None, **exif_fields):
    """In the format that the suffix names."""
    if path.suffix == ".jxl":  # with its metadata compressed
        path.write_bytes(
            pylibjxl.jpeg_to_jxl(photo(path.with_suffix(".jpe"), xmp, image, **exif_fields).read_bytes())
        )
        path.with_suffix(".jpe").unlink()
        return path
    if path.suffix == ".psd":
        return photoshop(path, r1058=exif(**exif_fields)[6:], r1060=xmp or b"")
    options = {"exif": exif(**exif_fields), "quality": 90}
    if xmp and path.suffix == ".png":
        options["pnginfo"] = PngImagePlugin.PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", xmp.decode(), zip=True)
    elif path.suffix == ".tif":
        options = {"exif": exif(**exif_fields, main={700: xmp} if xmp else {})}
    elif xmp:
        options["xmp"] = xmp
    path.parent.mkdir(parents=True, exist_ok=True)
    (image or picture()).save(path, **options)
    return path


def packet(fields="", attributes=""):
    prefixes = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items() if prefix != "tagger")
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {prefixes}>'
        f'<rdf:Description rdf:about="" {attributes}>{fields}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def sidecar(path, fields="", attributes=""):
    beside = path.with_name(path.name + ".xmp")
    beside.write_bytes(packet(fields, attributes))
    return beside


def bag(field, *values):
    return f"<{field}><rdf:Bag>{''.join(f'<rdf:li>{value}</rdf:li>' for value in values)}</rdf:Bag></{field}>"


def region(name, box=MARK, kind="Face", more=""):
    left, top, width, height = box
    return (
        f'<rdf:Description mwg-rs:Type="{kind}" {f"mwg-rs:Name={name!r}" if name else ""}>'
        f'<mwg-rs:Area stArea:x="{left + width / 2}" stArea:y="{top + height / 2}" '
        f'stArea:w="{width}" stArea:h="{height}" stArea:unit="normalized"/>{more}</rdf:Description>'
    )


def mwg(*regions):
    return f'<mwg-rs:Regions rdf:parseType="Resource">{bag("mwg-rs:RegionList", *regions)}</mwg-rs:Regions>'


def microsoft(**boxes):
    regions = (
        f'<rdf:Description MPReg:PersonDisplayName="{name}" MPReg:Rectangle="{", ".join(map(str, box))}"/>'
        for name, box in boxes.items()
    )
    return f'<MP:RegionInfo rdf:parseType="Resource">{bag("MPRI:Regions", *regions)}</MP:RegionInfo>'


def takeout(path, seconds=1552395901, place=(0.0, 0.0), people=(), **more):
    record = {
        "photoTakenTime": {"timestamp": str(seconds)},
        "geoData": {"latitude": place[0], "longitude": place[1]},
        "people": [{"name": name} for name in people],
        **more,
    }
    path.write_text(json.dumps(record, indent=2, ensure_ascii=False), encoding="utf-8")
    return path


def icloud(folder, *rows):
    """Each row is a name, a date and whether it was deleted."""
    lines = ["imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount,importDate"]
    lines += [
        f'{name},abc,no,no,{deleted},"{date}",0,"Friday May 6,2022 9:00 AM GMT"'
        for name, date, deleted in rows
    ]
    (folder / "Photo Details.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "Photo Details.csv"


def with_iptc(path, date, time=""):
    """Adds a segment to a JPEG."""
    records = b"".join(
        struct.pack(">BBBH", 0x1C, 2, number, len(text)) + text.encode()
        for number, text in ((55, date), (60, time))
    )
    segment, data = b"Photoshop 3.0\0" + resource(1028, records), path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xed" + (len(segment) + 2).to_bytes(2) + segment + data[2:])
    return path


def picasa(path, name="Ana"):
    """Names the red patch."""
    ini = path.with_name(".picasa.ini")
    faces = "rect64(199933334ccc7fff),b8e4117cf1d6615b;rect64(c000c000e000e000),ffffffffffffffff"
    ini.write_bytes(
        f"[Contacts2]\r\nb8e4117cf1d6615b={name};;\r\n[{path.name}]\r\nfaces={faces}\r\n".encode()
    )
    return ini


def picasa_contacts(path, name="Ana"):
    """As before Picasa 3.9: the name is only in its list of contacts, which is returned."""
    ini = picasa(path, "joe_lh,cb98")
    ini.write_bytes(ini.read_bytes().replace(b"Contacts2", b"Contacts").replace(b";;", b""))
    contact = f'<contact id="b8e4117cf1d6615b" name="{name}" display="Z" local_contact="1"/>'
    path.with_name("contacts.xml").write_text(f"<contacts>\n {contact}\n</contacts>\n", encoding="utf-8")
    return path.with_name("contacts.xml")


def _structure(field, content):
    return f'<{field} rdf:parseType="Resource">{content}</{field}>'


def _structures(field, content):
    return f"<{field}><rdf:Bag>{_structure('rdf:li', content)}</rdf:Bag></{field}>"


# Each names Mara; the regions, on the red patch.
OTHER_PEOPLE_FIELDS = {
    "ACDSee regions": _structure(
        "acdsee-rs:Regions",
        _structures(
            "acdsee-rs:RegionList",
            "<acdsee-rs:Name>Mara</acdsee-rs:Name><acdsee-rs:NameAssignType>manual</acdsee-rs:NameAssignType>"
            '<acdsee-rs:DLYArea acdsee-stArea:x="0.2" acdsee-stArea:y="0.35" '
            'acdsee-stArea:w="0.2" acdsee-stArea:h="0.3"/>',
        ),
    ),
    "IPTC regions": _structures(
        "Iptc4xmpExt:ImageRegion",
        bag("Iptc4xmpExt:PersonInImage", "Mara")
        + '<Iptc4xmpExt:RegionBoundary Iptc4xmpExt:rbUnit="relative" Iptc4xmpExt:rbX="0.1" '
        'Iptc4xmpExt:rbY="0.2" Iptc4xmpExt:rbW="0.2" Iptc4xmpExt:rbH="0.3"/>',
    ),
    "IPTC details": _structures(
        "Iptc4xmpExt:PersonInImageWDetails", "<Iptc4xmpExt:PersonName>Mara</Iptc4xmpExt:PersonName>"
    ),
    "ACDSee categories": '<acdsee:categories>&lt;Categories>&lt;Category Assigned="0">People&lt;Category '
    'Assigned="1">Mara&lt;/Category>&lt;/Category>&lt;/Categories></acdsee:categories>',
    "ACDSee keywords": bag("acdsee:keywords", "People|Mara"),
    "Media Pro": bag("mediapro:People", "Mara"),
    "Expression Media": bag("expressionmedia:People", "Mara"),
    "Getty": bag("GettyImagesGIFT:Personality", "Mara"),
    "PRISM": "<prism:person>Mara</prism:person>",
}


def iso_box(kind, *content):
    body = b"".join(content)
    return struct.pack(">I4s", 8 + len(body), kind) + body


def jpeg_bytes(**options):
    encoded = BytesIO()
    picture().save(encoded, "JPEG", **options)
    return encoded.getvalue()


def raw(path, orientation=1, image=None):
    """The metadata structure of each RAW format. Only the DNG has sensor data."""
    block = exif(gps=ROME, orientation=orientation)[6:]
    if path.suffix == ".dng":
        sensor = np.asarray(image or picture()).astype(np.uint16) * 200
        mosaic = sensor[..., 1].copy()
        mosaic[::2, ::2], mosaic[1::2, 1::2] = sensor[::2, ::2, 0], sensor[1::2, 1::2, 2]
        dng = {262: 32803, 33421: (2, 2), 33422: b"\0\1\1\2", 50706: b"\1\4\0\0", 50728: (1.0, 1.0, 1.0)}
        Image.fromarray(mosaic).save(path, "TIFF", exif=exif(gps=ROME, orientation=orientation, main=dng))
    elif path.suffix == ".raf":
        preview = jpeg_bytes(exif=b"Exif\0\0" + block)
        heading = b"FUJIFILMCCD-RAW 0201".ljust(84, b"\0") + struct.pack(">II", 160, len(preview))
        path.write_bytes(heading.ljust(160, b"\0") + preview)
    elif path.suffix == ".cr3":
        parts = {b"CMT1": {0x010F: "Canon", 0x0112: orientation}, b"CMT2": {0x9003: TAKEN}, b"CMT4": ROME}
        canon = [bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")]
        for name, values in parts.items():
            directory = Image.Exif()
            directory.update(values)
            canon.append(iso_box(name, directory.tobytes()[6:]))
        path.write_bytes(iso_box(b"ftyp", b"crx \0\0\0\1") + iso_box(b"moov", iso_box(b"uuid", *canon)))
    else:
        magic = {".rw2": b"\0U", ".orf": b"OR"}.get(path.suffix, block[2:4])
        path.write_bytes(block[:2] + magic + block[4:])
    return path


def old_raw_files(folder):
    def heap(*entries):
        table, body = b"", b""
        for tag, data in entries:
            table, body = table + struct.pack("<HII", tag, len(data), len(body)), body + data
        return body + struct.pack("<H", len(entries)) + table + struct.pack("<I", len(body))

    seconds = 1552399501  # TAKEN, as if it were UTC
    camera = heap((0x080A, b"Canon\0Canon EOS R\0"))
    canon = heap((0x300A, heap((0x2807, camera), (0x180E, struct.pack("<I8x", seconds)))))
    sigma = f"\0CAMMANUF\0SIGMA\0CAMMODEL\0SIGMA SD10\0EXPTIME\0 1\0TIME\0{seconds}\0".encode("utf-16-le")
    directory = b"SECd" + struct.pack("<4xIII4sI", 1, 4, len(sigma), b"PROP", 4 + len(sigma))
    contents = {
        "a.crw": b"II\x0e\0\0\0HEAPCCDR" + canon,
        "a.x3f": b"FOVb" + sigma + directory,
        "a.mrw": b"\0MRM\0\0\1\0\0TTW\0\0\1\0" + exif()[6:],
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in contents]


def clip(
    path, codec="mpeg4", image=None, dark_frames=0, frames=8, rate=5, metadata=(), form=None, **settings
):
    """In the container that the suffix names. `settings` are the codec's."""
    import av

    image = image or picture()
    with av.open(str(path), "w", format=form) as container:
        container.metadata.update(metadata)
        track = container.add_stream(codec, rate)
        track.width, track.height = image.size
        for name, value in settings.items():
            setattr(track.codec_context, name, value)
        for number in range(frames):
            shown = image if number >= dark_frames else Image.new("RGB", image.size)
            container.mux(track.encode(av.VideoFrame.from_image(shown)))
        container.mux(track.encode())
    return path


def photoshop(path, depth=8, **resources):
    """With a saved selection, as a fourth channel. Resources go by `r` and their number."""
    planes = np.dstack([picture(), np.zeros(SIZE[::-1])]).transpose(2, 0, 1)
    block = b"".join(resource(int(name[1:]), data) for name, data in resources.items())
    header = b"8BPS" + struct.pack(">H6xHIIHHII", 1, 4, *SIZE[::-1], depth, 3, 0, len(block))
    pixels = planes.astype(np.uint8) if depth == 8 else (planes * 257).astype(">u2")
    path.write_bytes(header + block + bytes(6) + pixels.tobytes())
    return path


def resource(number, data):
    return b"8BIM" + struct.pack(">H2xI", number, len(data)) + data + bytes(len(data) % 2)


def video(path, utc_seconds=0, turned=False, dark_frames=0, user_data=b"", boxes=b"", **apple_keys):
    clip(path, dark_frames=dark_frames)
    data = path.read_bytes()
    start = data.rindex(b"moov") - 4
    movie = bytearray(data[start + 8 :])
    if utc_seconds:
        struct.pack_into(">I", movie, movie.index(b"mvhd") + 8, utc_seconds + 2082844800)  # since 1904
    if turned:
        struct.pack_into(">5i", movie, movie.index(b"tkhd") + 44, 0, 0x10000, 0, -0x10000, 0)
    if user_data:
        movie = movie.replace(b"udta", b"free") + iso_box(b"udta", user_data)
    if apple_keys:
        names = [
            iso_box(b"mdta", f"com.apple.quicktime.{key.replace('_', '.')}".encode()) for key in apple_keys
        ]
        values = [
            iso_box(number.to_bytes(4), iso_box(b"data", struct.pack(">II", 1, 0), value.encode()))
            for number, value in enumerate(apple_keys.values(), 1)
        ]
        handler = iso_box(b"hdlr", bytes(8), b"mdta", bytes(14))
        keys = iso_box(b"keys", len(names).to_bytes(8), *names)
        movie += iso_box(b"meta", handler, keys, iso_box(b"ilst", *values))
    path.write_bytes(data[:start] + iso_box(b"moov", movie, boxes))
    return path


def apple_note():
    entry = struct.pack(">HHHII", 1, 0x11, 2, len(LIVE_PHOTO) + 1, 32)
    return b"Apple iOS\0\0\1MM" + entry + bytes(4) + LIVE_PHOTO.encode() + b"\0"

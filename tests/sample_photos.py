"""Small JPEG files with real EXIF, and sidecars that name people."""

import random
from xml.sax.saxutils import escape

from PIL import Image

from tagger.library.demo.camera import exif_for


def write_photo(path, taken=None, lat=None, lon=None, *, picture=None, seed=None, orientation=1, people=None):
    """Unless a picture is given, it is noise that differs with the seed, which defaults to the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    noise = random.Random(str(path) if seed is None else seed).randbytes(8 * 6 * 3)
    picture = picture or Image.frombytes("RGB", (8, 6), noise).resize((160, 120))
    picture.save(path, "JPEG", quality=90, exif=exif_for(taken, lat, lon, orientation=orientation))
    if people is not None:
        write_sidecar(path, people)
    return path


def write_sidecar(photo, people):
    """`people` maps each name to a box (left, top, width, height), or to None."""
    regions = "".join(
        f"""<rdf:li rdf:parseType="Resource"><m:Name>{escape(name)}</m:Name><m:Type>Face</m:Type>
        <m:Area a:x="{box[0] + box[2] / 2}" a:y="{box[1] + box[3] / 2}"
          a:w="{box[2]}" a:h="{box[3]}"/></rdf:li>"""
        for name, box in people.items()
        if box
    )
    names = "".join(f"<rdf:li>{escape(name)}</rdf:li>" for name in people)
    photo.with_name(photo.name + ".xmp").write_text(
        f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description rdf:about=""
          xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/"
          xmlns:a="http://ns.adobe.com/xmp/sType/Area#"
          xmlns:i="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">
        <i:PersonInImage><rdf:Bag>{names}</rdf:Bag></i:PersonInImage>
        <m:Regions rdf:parseType="Resource">
        <m:RegionList><rdf:Bag>{regions}</rdf:Bag></m:RegionList></m:Regions>
        </rdf:Description></rdf:RDF></x:xmpmeta>""",
        encoding="utf-8",
    )

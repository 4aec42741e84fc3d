"""Writing XML that holds users' text."""

import re
from pathlib import Path
from xml.etree import ElementTree

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML has no way to write these.


def add(parent: ElementTree.Element, tag: str, text: object = None, **attributes: object) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    element.text = None if text is None else str(text)
    return element


def save_xml(root: ElementTree.Element, path: Path) -> None:
    ElementTree.indent(root)
    text = _FORBIDDEN.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    path.write_bytes(f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode())

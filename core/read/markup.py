"""Parses XML without entities, and hands it to the reader of its format."""

from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from core.errors import InputError
from core.exhibit import PenPage
from core.read import iso, limits
from core.read.iam import read_iam
from core.read.inkml import read_inkml
from core.read.xournal import read_xournal

READERS = {"ink": read_inkml, "WhiteboardCaptureSession": read_iam, "xournal": read_xournal}


def read_markup(text: str, layer: str | None = None) -> list[PenPage]:
    """The written pages of an XML document. Each `ink` element in it is a page of its own."""
    limits.check(text.count("<"), limits.XML_TAGS, "XML tags")
    limits.check(text.count("="), 4 * limits.XML_TAGS, "XML attributes")
    if "<!ATTLIST" in text:  # default attributes multiply as entities do
        raise InputError(
            "it declares XML attribute defaults, which pen data never needs. Export it again."
        )
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException as error:
        raise InputError(
            "it declares XML entities, which pen data never needs. Export it again."
        ) from error
    except ParseError as error:
        raise InputError(f"the XML is damaged or cut short ({error}). Export it again.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag == "SignatureSignTimeSeries":
        raise InputError(iso.OTHER_FORM)
    if root.tag == "svg":
        from core.read.svg import read_svg

        limits.check_points(len(text) // 12)
        return read_svg(root, text.lstrip(), layer)
    found, pending = [], [root]
    while pending:
        if (element := pending.pop()).tag in READERS:
            found.append(element)
        else:
            pending += reversed(element)
    if not found:
        raise InputError(
            "it is XML, but not InkML, SVG, IAM or Xournal pen data. Export it as InkML."
        )
    limits.check_pages(len(found))
    return [page for element in found for page in READERS[element.tag](element)]

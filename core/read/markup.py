"""Parses XML without entities, and hands it to the reader of its format."""

from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from core.errors import InputError
from core.exhibit import PenPage
from core.read import limits
from core.read.iam import read_iam
from core.read.inkml import read_inkml
from core.read.xournal import read_xournal

READERS = {"ink": read_inkml, "WhiteboardCaptureSession": read_iam, "xournal": read_xournal}


def read_markup(text: str) -> list[PenPage]:
    """The pages of the pen data in an XML document, whichever format its elements show."""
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
    for element in root.iter():
        if element.tag in READERS:
            return READERS[element.tag](element)
    raise InputError("it is XML, but not InkML, IAM or Xournal pen data. Export it as InkML.")

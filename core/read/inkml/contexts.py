"""Which traces an `ink` element shows, and the context that each is in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from core.errors import InputError
from core.read import limits
from core.read.inkml.values import first_width

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
LONGEST_CHAIN = 40
TRACE_DATA = ("trace", "traceGroup", "traceView")


@dataclass(frozen=True)
class Context:
    """The elements in force for a trace. None stands for the default one."""

    layout: Element | None = None  # its traceFormat
    source: Element | None = None  # holds its channelProperties and sampleRate
    brush: Element | None = None
    canvas: Element | None = None
    transform: Element | None = None


@dataclass(frozen=True)
class Shown:
    """A trace, or the part of it that a view selects."""

    trace: Element
    context: Context
    points: range


Selection = Shown | list["Selection"]


class Definitions:
    """Follows the references inside one `ink` element."""

    def __init__(self, root: Element) -> None:
        self._by_id = {id_of(element): element for element in root.iter()}
        self._contexts: dict[Element, Context] = {}

    def referred(self, element: Element, attribute: str) -> Element | None:
        """The element that the attribute names. None without one, or if it names a default."""
        name = element.get(attribute, "").lstrip("#")
        if name and name not in self._by_id and not name.startswith("Default"):
            raise InputError(
                f"it refers to {name[:40]!r}, which it does not define. Export it again."
            )
        return self._by_id.get(name) if name else None

    def part(self, element: Element, tag: str, otherwise: Element | None = None) -> Element | None:
        """The child or the referred element of that tag, if `element` has either."""
        if (child := element.find(tag)) is not None:
            return child
        return self.referred(element, f"{tag}Ref") if element.get(f"{tag}Ref") else otherwise

    def context(self, element: Element, inherited: Context, depth: int = 0) -> Context:
        """What a `context`, or a trace or group that refers to one, makes of `inherited`."""
        if element.get("contextRef"):
            base = self.referred(element, "contextRef")
            if base is not None and base not in self._contexts:
                _check_depth(depth)
                self._contexts[base] = self.context(base, Context(), depth + 1)
            inherited = Context() if base is None else self._contexts[base]
        source = self.part(element, "inkSource", inherited.source)
        layout = inherited.layout
        if source is not None and source is not inherited.source:
            layout = self.part(source, "traceFormat", layout)
        if element.find("channelProperties") is not None:  # some leave out the inkSource around it
            source = element
        return Context(
            self.part(element, "traceFormat", layout),
            source,
            self.part(element, "brush", inherited.brush),
            self.part(element, "canvas", inherited.canvas),
            self.part(element, "canvasTransform", inherited.transform),
        )

    def streamed(self, element: Element, current: Context) -> Context:
        """The current context after a `context` among the traces."""
        self._contexts[element] = self.context(element, current)
        return self._contexts[element]

    def viewed(self, view: Element) -> Element | None:
        """What a view refers to. Annotation tools leave views of traces that they deleted."""
        return self._by_id.get(view.get("traceDataRef", "").lstrip("#") or "#")


def id_of(element: Element) -> str | None:
    """An element's name, which some programs give without the xml prefix."""
    return element.get(XML_ID) or element.get("id")


def shown_traces(root: Element, definitions: Definitions) -> list[Shown]:
    """In document order. A defined trace counts where a view shows it; no point counts twice."""
    defined = {trace for block in root.iter("definitions") for trace in block.iter("trace")}
    parents = {child: parent for parent in root.iter() for child in parent} if defined else {}
    visits = 0

    def within(element: Element, context: Context, depth: int = 0) -> Context:
        """The context that the groups around an element give it."""
        parent = parents.get(element)
        if parent is None or parent.tag != "traceGroup":
            return context
        _check_depth(depth)
        return definitions.context(parent, within(parent, context, depth + 1))

    def select(element: Element, context: Context, depth: int, in_view: bool) -> Selection:
        nonlocal visits
        visits += 1
        limits.check(visits, limits.XML_TAGS, "XML tags, once its views are followed")
        _check_depth(depth)
        context = definitions.context(element, context)
        if element.tag == "trace":
            count = (element.text or "").count(",") + 1
            return Shown(
                element, context, range(0 if in_view and element not in defined else count)
            )
        target = definitions.viewed(element) if defined else None
        if target is None:
            children = (child for child in element if child.tag in TRACE_DATA)
            return [select(child, context, depth + 1, in_view) for child in children]
        whole = select(target, within(target, context), depth + 1, True)
        return _between(whole, _indices(element, "from"), _indices(element, "to"))

    current, found = Context(), []
    for element in root:
        if element.tag == "context":
            current = definitions.streamed(element, current)
        elif element.tag == "traceFormat":
            current = replace(current, layout=element)
        elif element.tag in TRACE_DATA:
            found.append(select(element, current, 0, False))
    return _with_lone_format(root, list(_once(_leaves(found))))


def _check_depth(depth: int) -> None:
    if depth > LONGEST_CHAIN:
        raise InputError("its references run in a circle, or are nested too deep. Export it again.")


def _indices(view: Element, attribute: str) -> list[int]:
    text = view.get(attribute, "").strip()
    if not re.fullmatch(r"([1-9]\d{0,8}(:[1-9]\d{0,8})*)?", text, re.ASCII):
        raise InputError(f"a traceView has the damaged range {text[:40]!r}. Export it again.")
    return [int(index) for index in text.split(":") if index]


def _between(selection: Selection, first: list[int], last: list[int]) -> Selection:
    """Indices count from 1, include both ends, and go one level deeper with each place."""
    chosen = slice(first[0] - 1 if first else None, last[0] if last else None)
    if isinstance(selection, Shown):
        return replace(selection, points=selection.points[chosen])
    parts = selection[chosen]
    if parts and last[1:]:
        parts[-1] = _between(parts[-1], [], last[1:])
    if parts and first[1:]:
        parts[0] = _between(parts[0], first[1:], [])
    return parts


def _leaves(selection: Selection) -> Iterator[Shown]:
    if isinstance(selection, Shown):
        yield selection
    else:
        for part in selection:
            yield from _leaves(part)


def _once(traces: Iterator[Shown]) -> Iterator[Shown]:
    """Views of a word and of its letters show the same ink. Ranges that overlap become one."""
    by_trace: dict[Element, list[Shown]] = {}
    for shown in traces:
        if shown.points:
            by_trace.setdefault(shown.trace, []).append(shown)
    for parts in by_trace.values():
        run, *rest = sorted(parts, key=lambda part: part.points.start)
        for part in rest:
            if part.points.start > run.points.stop:
                yield run
                run = part
            else:
                stop = max(run.points.stop, part.points.stop)
                run = replace(run, points=range(run.points.start, stop))
        yield run


def _with_lone_format(root: Element, traces: list[Shown]) -> list[Shown]:
    """Some programs define their one format and never refer to it."""
    of_canvas = set(root.iterfind(".//canvas/traceFormat"))
    layouts = [layout for layout in root.iter("traceFormat") if layout not in of_canvas]
    if len(layouts) != 1 or not traces:
        return traces
    used = any(shown.context.layout is not None for shown in traces)
    fits = first_width(traces[0].trace.text or "") >= len(layouts[0].findall("channel"))
    lone_source = len(root.findall(".//channelProperties")) == 1

    def completed(context: Context) -> Context:
        if context.layout is None and (used or not fits):
            return context
        source = root if context.source is None and lone_source else context.source
        return replace(context, layout=layouts[0], source=source)

    return [replace(shown, context=completed(shown.context)) for shown in traces]

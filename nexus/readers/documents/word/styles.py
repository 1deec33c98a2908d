"""What a paragraph inherits from its style, and the number that Word prints before it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from nexus.readers.documents.numbering import counted
from nexus.readers.documents.word.package import Element, W, is_on, value, whole

LEVELS = range(9)


class Styles:
    def __init__(self, parts: Sequence[Element]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for part in parts for style in part.iter(f"{W}style")}
        self._known: dict[tuple[str | None, str], str | None] = {}

    def lineage(self, style: str | None) -> Iterator[str]:
        seen = set()
        while style is not None and style in self._styles and style not in seen:
            yield style
            seen.add(style)
            style = value(self._styles[style], "basedOn")

    def inherited(self, style: str | None, path: str) -> str | None:
        if (style, path) not in self._known:
            found = (value(self._styles[each], path) for each in self.lineage(style))
            self._known[style, path] = next((each for each in found if each is not None), None)
        return self._known[style, path]

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        return value(paragraph, path) or self.inherited(value(paragraph, "pPr/pStyle"), path)

    def of_run(self, run: Element, paragraph_style: str | None, path: str) -> str | None:
        if run.find(f"{W}rPr") is None:
            return self.inherited(paragraph_style, path)
        own = value(run, path) or self.inherited(value(run, "rPr/rStyle"), path)
        return own or self.inherited(paragraph_style, path)


class Numbering:
    """Counts paragraphs as Word does: lists that share a definition share their counters."""

    def __init__(self, parts: Sequence[Element], styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for part in parts for each in part.iter(f"{W}num")}
        self._definitions = {
            each.get(f"{W}abstractNumId"): each for part in parts for each in part.iter(f"{W}abstractNum")
        }
        self._counts: dict[Element | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Element, int]] = set()

    def advance(self, paragraph: Element) -> str:
        """The paragraph's printed number or bullet, if any. Call it once for each, in order."""
        instance = self._lists.get(self._styles.of_paragraph(paragraph, "pPr/numPr/numId") or "")
        if instance is None:
            return ""
        definition = self._definition(instance)
        levels = {
            whole(each.get(f"{W}ilvl"), 0): each
            for part in (definition, instance)
            if part is not None
            for each in part.iter(f"{W}lvl")
        }
        depth = self._depth(paragraph, levels)
        if depth not in levels:
            return ""
        counts = self._counts[definition]
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        if (instance, depth) not in self._begun:
            self._begun.add((instance, depth))
            override = instance.find(f"{W}lvlOverride[@{W}ilvl='{depth}']")
            counts[depth] = whole(value(override, "startOverride"), counts[depth])
        for other in LEVELS:
            if other < depth:
                counts.setdefault(other, _start(levels.get(other)))
            elif other > depth and depth < whole(value(levels.get(other), "lvlRestart"), other):
                counts.pop(other, None)
        return _printed(levels, depth, counts)

    def _definition(self, instance: Element) -> Element | None:
        definition = self._definitions.get(value(instance, "abstractNumId"))
        if link := value(definition, "numStyleLink"):
            linked = self._lists.get(self._styles.inherited(link, "pPr/numPr/numId"))
            return self._definitions.get(value(linked, "abstractNumId"))
        return definition

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        by_style = {value(level, "pStyle"): depth for depth, level in levels.items()}
        lineage = self._styles.lineage(value(paragraph, "pPr/pStyle"))
        linked = next((by_style[style] for style in lineage if style in by_style), None)
        stated = whole(self._styles.of_paragraph(paragraph, "pPr/numPr/ilvl"), 0)
        return stated if linked is None or value(paragraph, "pPr/numPr/ilvl") else linked


def _start(level: Element | None) -> int:
    return whole(value(level, "start"), 0)


def _printed(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    if value(levels[depth], "numFmt") == "bullet":
        return "•"

    def part(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        style = "decimal" if is_on(value(levels[depth], "isLgl")) else value(levels.get(at), "numFmt") or ""
        return "" if style == "none" else counted(counts.get(at, 1), style)

    return re.sub(r"%([1-9])", part, value(levels[depth], "lvlText") or "").strip()

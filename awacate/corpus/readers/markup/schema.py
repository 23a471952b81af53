"""Makes sense of XML in a schema of its own: which element is a document, and its fields."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from awacate.corpus.records.fields import VAGUE, rank, simplified, usual_role
from awacate.corpus.records.markup import (
    PARAGRAPHS,
    Element,
    has_own_text,
    local_name,
    text_before,
    text_of,
)

_METADATA = {"label", "id", "date", "language", "group"}
_HEADS = {"head", "header", "meta", "metadata", "info", "main", "cabecera", "datos"}
_ASIDES = _HEADS - {"main"} | {"comments", "author", "authors", "related", "references", "footer"}
_NAMES = ("name", "nombre", "label", "term", "title", "value")
_BODIES = frozenset(["text", "body", "content", "texto", "cuerpo", "contenido", "articlebody"])


def record_names(root: Element) -> list[str]:
    """What the elements that are documents are called."""
    parents = list(_parents_of_bodies(root))
    if any(map(_has_label, parents)) or len({parent.getparent() for parent in parents}) < len(
        parents
    ):
        return list(dict.fromkeys(map(local_name, parents)))
    return [_likeliest_name(root)]


def _parents_of_bodies(root: Element) -> Iterator[Element]:
    """The outermost elements that have a child such as `<body>`."""
    waiting = list(root)
    while waiting:
        node = waiting.pop()
        bodies = [child for child in node if simplified(local_name(child)) in _BODIES]
        if bodies and not any(_has_label(inner) for body in bodies for inner in [body, *body]):
            yield from [node] * (simplified(local_name(node)) not in PARAGRAPHS)
        else:
            waiting += node


def _likeliest_name(root: Element) -> str:
    """The element that repeats and holds the text, or else the one that is the whole article."""
    node, whole, alone = root, root, True
    while len(node) and not _has_label(node):
        sizes = Counter[str]()
        for child in node:
            sizes[local_name(child)] += sum(map(len, child.itertext())) + 1
        name = sizes.most_common(1)[0][0]
        same = [child for child in node if local_name(child) == name]
        has_parts = any(len(child) or child.attrib for child in same)
        is_prose = not has_parts or simplified(name) in PARAGRAPHS | _BODIES
        if is_prose and node is not root and not any(map(_has_label, same)):
            break
        holds_documents = not _has_label(same[0]) and any(map(_has_label, same[0]))
        if len(same) > 1 and not holds_documents:
            return name
        alone = alone and len(node) == 1
        node, whole = same[0], same[0] if alone or _has_label(same[0]) else whole
    return local_name(whole)


def fields_of(record: Element) -> dict[str, Any]:
    """Its attributes and children by name, and the usual fields that lie one level deeper."""
    fields: dict[str, Any] = {name.rpartition("}")[2]: value for name, value in record.items()}
    is_mixed, apart, groups = has_own_text(record), set(), []
    has_body = any(
        usual_role(n) == "text" and rank(n) <= VAGUE + 1 for n in map(local_name, record)
    )
    for child in record:
        name = local_name(child)
        role = usual_role(name)
        if role is None and (name.lower() in PARAGRAPHS or (is_mixed and _is_a_phrase(child))):
            continue
        if role in (None, "label") and _has_paragraphs(child) and (role or not has_body):
            continue
        apart.add(child)
        if role == "label":
            fields[name] = [*_listed(fields.get(name)), *labels_of(child)]
        else:
            fields[name] = f"{fields[name]}\n{text_of(child)}" if name in fields else text_of(child)
            groups += [child] if role is None and len(child) else []
    for name, value in (item for group in groups for item in _own_fields(group)):
        fields.setdefault(name, value)
    own_text = text_of(record, apart) if is_mixed or len(apart) < len(record) else ""
    if own_text:
        body = next((name for name in fields if simplified(name) in _BODIES), "text")
        fields[body] = "\n".join(filter(None, [fields.get(body), own_text]))
    return fields


def labels_of(element: Element) -> list[str]:
    """`<topic>a</topic>`, `<topics><d>a</d><d>b</d></topics>` or `<topic name="a"/>`."""
    labels, waiting = [], [element]
    while waiting:
        node = waiting.pop(0)
        parts = {local_name(child).lower(): child for child in node}
        name = next((parts[key] for key in _NAMES if key in parts), None)
        if name is not None and len(parts) == len(node):  # Beside its name there may be an id.
            labels.append(text_of(name))
        elif len(node):
            waiting += node
        else:
            plain = (value for key, value in node.items() if "}" not in key)
            labels.append(text_of(node) or next(filter(None, [*map(node.get, _NAMES), *plain]), ""))
    return list(filter(None, labels))


def _own_fields(group: Element) -> list[tuple[str, Any]]:
    found: dict[str, Any] = {}
    for child in group:
        name = local_name(child)
        if usual_role(name) == "label":
            found.setdefault(name, []).extend(labels_of(child))
        elif usual_role(name) and local_name(group).lower() in _HEADS:  # Not an author's id.
            found.setdefault(name, text_of(child))
    return list(found.items())


def _is_a_phrase(element: Element) -> bool:
    """Whether it is part of a line of its parent's text, as a tagged name is."""
    before = text_before(element)
    return bool(
        before.rpartition("\n")[2].strip() or (element.tail or "").partition("\n")[0].strip()
    )


def _has_paragraphs(element: Element) -> bool:
    """`<section>` may be a part of the text, or name the label."""
    return local_name(element).lower() not in _ASIDES and any(
        local_name(inner).lower() in ("p", "para", "paragraph", "parrafo")
        for inner in element.iterdescendants()
    )


def _has_label(element: Element) -> bool:
    """Whether it has a label of its own, and something else, as a document does."""
    if not (element.text or "").strip() and all(
        usual_role(local_name(c)) in _METADATA for c in element
    ):
        return False
    names = [*element.attrib, *(local_name(c) for c in element if not any(map(len, c)))]
    return element.getparent() is not None and any(usual_role(name) == "label" for name in names)


def _listed(value: Any) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []

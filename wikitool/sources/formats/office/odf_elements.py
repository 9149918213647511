"""Rewrite an OpenDocument's body in the few elements that anydoc is known to read.

Outside a paragraph anydoc drops any other element, and inside one it runs the element's text into
the sentence. So one that is not listed here is replaced by its paragraphs or a placeholder.
"""

from wikitool.sources.formats.blocks import UNREAD_OBJECT, aside, image
from wikitool.sources.formats.office.fields import Form, check_box, shown_by
from wikitool.sources.formats.office.marks import UNREAD_TEXT, ruby
from wikitool.sources.formats.package import Element, attribute, name_of, unwrap

TEXT, DRAWING, PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "drawing", "presentation")
)
PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
# The reader sets this attribute on each embedded object that is a formula.
IS_FORMULA = "is-formula"

_READ_BLOCKS = {"p", "h", "list", "list-item", "list-header", "table", "note-body", "annotation"}
_UNSEEN = ("{*}tracked-changes", "{*}script", "{*}forms", "{*}event-listeners", "{*}binary-data")
_OBJECTS = ("{*}object", "{*}object-ole", "{*}plugin", "{*}applet", "{*}floating-frame")


def simplify(body: Element) -> None:
    controls = {attribute(c, "id"): c for form in body.iter("{*}form") for c in form.iter()}
    for unseen in list(body.iter(*_UNSEEN)):
        replace(unseen, "")
    # Backwards, so that what a shape holds is done before the shape.
    for each in reversed(list(body.iterdescendants())):
        parent = each.getparent()
        if each.tag == f"{DRAWING}control":
            _replace_with_frame(each, _control_text(controls.get(attribute(each, "control"))))
        elif each.tag.startswith(DRAWING) and name_of(each) != "page":
            if not parent.tag.startswith(DRAWING) or name_of(parent) == "page":
                _simplify_shape(each)
        elif name_of(parent) in ("p", "h", "span", "a") and parent.tag.startswith(TEXT):
            _simplify_inline(each)
        elif _only_groups_paragraphs(each):
            unwrap(each)


def _only_groups_paragraphs(element: Element) -> bool:
    """Whether it is a wrapper that anydoc does not know, such as a section or an index."""
    is_unknown = element.tag.startswith(TEXT) and name_of(element) not in (*_READ_BLOCKS, "note")
    return is_unknown and next(element.iterdescendants(*PARAGRAPHS), None) is not None


def replace(element: Element, text: str) -> None:
    """Put `text` in the place of an element, and keep the text that follows it."""
    element.clear(keep_tail=True)
    element.tag, element.text = f"{TEXT}span", text


def frame_of(near: Element, *content: Element | str) -> Element:
    frame, box = near.makeelement(f"{DRAWING}frame"), near.makeelement(f"{DRAWING}text-box")
    frame.append(box)
    box.extend(paragraph_of(near, each) if isinstance(each, str) else each for each in content)
    return frame


def paragraph_of(near: Element, text: str) -> Element:
    paragraph = near.makeelement(f"{TEXT}p")
    paragraph.text = text
    return paragraph


def _simplify_inline(element: Element) -> None:
    name = name_of(element)
    if name == "ruby" and (guide := element.find("{*}ruby-text")) is not None:
        replace(guide, ruby("", "".join(guide.itertext())))
    elif name == "number":
        element.text = aside(f"{element.text or ''} ")
    elif element.tag.startswith(TEXT) or name.endswith(("-start", "-end", "-separator")):
        return  # The standard's fields hold the text that they show.
    elif name == "fieldmark":  # LibreOffice's form of Word's fields.
        instruction = attribute(element, "type").rpartition(".")[2]
        replace(element, shown_by(instruction, _form(element), has_empty_result=False))
    elif name != "annotation" and not "".join(element.itertext()):
        replace(element, UNREAD_TEXT)


def _form(field: Element) -> Form:
    settings = [(attribute(each, "name"), attribute(each, "value")) for each in field]
    answer = dict(settings).get("Dropdown_Selected", ("Checkbox_Checked", "true") in settings)
    return Form(int(answer), [value for name, value in settings if name == "Dropdown_ListEntry"])


def _control_text(control: Element | None) -> str:
    if control is not None and name_of(control) in ("checkbox", "radio"):
        state = attribute(control, "current-state") + attribute(control, "current-selected")
        return f"{check_box(state in ('checked', 'true'))} {attribute(control, 'label')}"
    shown = attribute(control, "current-value") or attribute(control, "label")
    return shown or aside(UNREAD_OBJECT)


def _simplify_shape(shape: Element) -> None:
    """Replace a shape or group with one text box that holds all its text and placeholders."""
    if _is_formula(shape):
        return
    content = _content(shape)
    is_only_a_placeholder = len(content) == 1 and isinstance(content[0], str)
    if is_only_a_placeholder and shape.find("{*}image") is not None and _is_inline(shape):
        replace(shape, content[0])
    else:
        _replace_with_frame(shape, *content)


def _is_formula(shape: Element) -> bool:
    return shape.find(f"{{*}}object[@{IS_FORMULA}]") is not None


def _is_inline(shape: Element) -> bool:
    return next(shape.iterancestors(*PARAGRAPHS, "{*}text-box"), shape).tag in PARAGRAPHS


def _content(shape: Element) -> list[Element | str]:
    if next(shape.iterchildren(*_OBJECTS), None) is not None:
        return [UNREAD_OBJECT]
    content: list[Element | str] = []
    if shape.find("{*}image") is not None and shape.find("{*}table") is None:
        description = shape.findtext("{*}desc") or shape.findtext("{*}title", "")
        content.append(image(description))
    for child in list(shape):
        if name_of(child) in _READ_BLOCKS:
            if name_of(child) != "p" or len(child) or child.text:
                content.append(child)
        elif _is_formula(child):
            content.append(holder := paragraph_of(shape, ""))
            holder.append(child)
        else:
            content += _content(child)
    return content


def _replace_with_frame(shape: Element, *content: Element | str) -> None:
    frame, parent = frame_of(shape, *content), shape.getparent()
    if role := shape.get(f"{PRESENTATION}class"):
        frame.set(f"{PRESENTATION}class", role)
    frame.tail = shape.tail
    parent.replace(shape, frame)
    if not _is_inline(frame) and name_of(parent) not in ("page", "notes"):
        frame.addprevious(paragraph_of(frame, ""))
        frame.getprevious().append(frame)

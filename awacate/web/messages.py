"""What the service is sent and answers, for checking requests and for its OpenAPI description."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import msgspec
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    ValidationError,
)
from starlette.exceptions import HTTPException

from awacate.corpus import Document, language_code
from awacate.corpus.records.fields import simplified
from awacate.errors import suggest

T = TypeVar("T")
_ONE, _MANY = "one text", "many documents"


# To JSON, 5.0 is a whole number.
_WHOLE = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)


Id = str | Annotated[int, Field(ge=-(2**53), le=2**53), _WHOLE]
_Share = Annotated[float, Field(gt=0, lt=1)]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Text(Strict):
    text: str
    id: Id | None = None
    title: str | None = None
    language: str | None = Field(
        None, max_length=64, description="Believed, if it names a language."
    )
    fields: dict[str, Any] | None = Field(
        None, description="Metadata. Those that /model lists may also be given beside `text`."
    )

    def document(self, number: int) -> Document:
        language = language_code(self.language) if self.language else None
        id = number if self.id in (None, "") else self.id
        fields = self.fields if isinstance(self.fields, dict) else {}
        return Document(self.text, None, id, self.title, language, fields=fields)


class Item(_Text):
    """A document. Other keys are passed over."""

    model_config = ConfigDict(extra="ignore")

    fields: Any = Field(None, description="An object of metadata, as for one text.")


class One(_Text):
    def to_documents(self) -> list[Document]:
        return [self.document(1)]


class Many(Strict):
    documents: list[str | Item]

    def to_documents(self) -> list[Document]:
        return [
            Document(item, None, number) if isinstance(item, str) else item.document(number)
            for number, item in enumerate(self.documents, 1)
        ]


class _Options(Strict):
    top: Annotated[int, Field(ge=0, le=100_000, description="How many scores to give."), _WHOLE] = 5
    min_precision: float | None = Field(None, gt=0, lt=1, description="Below it, ask for review.")
    label_precision: dict[str, _Share] = Field({}, description="For single labels; * is each.")
    min_recall: dict[str, _Share] = Field({}, description="For labels that must not be missed.")
    exclude: list[str] = Field([], description="Labels that only a person may give.")
    explain: bool = Field(False, description="Give the words that counted for and against.")
    names_in: str | None = Field(None, max_length=64, description="The language of labels' names.")


class ClassifyOne(One, _Options):
    pass


class ClassifyMany(Many, _Options):
    pass


class Language(BaseModel):
    id: str | int
    language: str


class Languages(BaseModel):
    predictions: list[Language]


class Prediction(Language):
    labels: list[str]
    scores: dict[str, float]
    names: dict[str, str] = {}
    is_parent: bool = False
    language_learnt: bool = True
    missing_fields: list[str] = []
    review: bool = False
    reason: str | None = None
    explanations: list[dict[str, Any]] = []


class Predictions(BaseModel):
    predictions: list[Prediction]


class Problem(BaseModel):
    detail: str


def _either(one: type, many: type) -> TypeAdapter[Any]:
    def form(value: Any) -> str:
        return _MANY if isinstance(value, dict) and "documents" in value else _ONE

    either: Any = Annotated[
        Annotated[one, Tag(_ONE)] | Annotated[many, Tag(_MANY)], Discriminator(form)
    ]
    return TypeAdapter(either)


CLASSIFY: TypeAdapter[ClassifyOne | ClassifyMany] = _either(ClassifyOne, ClassifyMany)
IDENTIFY: TypeAdapter[One | Many] = _either(One, Many)


def parse(form: TypeAdapter[T], body: bytes, fields: Sequence[str] = ()) -> T:
    """The request, or a 4xx that says why not. It never repeats a text.

    `fields` are those that the model reads.
    """
    body = body.removeprefix(b"\xef\xbb\xbf")
    try:
        return form.validate_json(_with_fields_gathered(body, fields) if fields else body)
    except ValidationError as error:
        found = error.errors(include_input=False)
    if found[0]["type"] == "json_invalid":
        raise HTTPException(400, f'{found[0]["msg"]}. Send UTF-8 such as {{"text": "..."}}.')
    places = [".".join(str(key) for key in e["loc"] if key not in (_ONE, _MANY)) for e in found[:3]]
    problems = [
        f"{at[:80] or 'the body'}: {e['msg']}." for at, e in zip(places, found, strict=False)
    ]
    if unknown := [e["loc"][-1] for e in found if e["type"] == "extra_forbidden"]:
        schema = form.json_schema()
        forms = schema, *schema.get("$defs", {}).values()
        keys = {key for one in forms for key in one.get("properties", ())}
        problems.append(suggest(str(unknown[0])[:80], {*keys, *fields} - {unknown[0]}))
    raise HTTPException(422, " ".join(problems))


def _with_fields_gathered(body: bytes, fields: Sequence[str]) -> bytes:
    """The same request, with each document's keys that name these fields under `fields`."""
    wanted = set(map(simplified, fields)) - set(_Options.model_fields)
    try:
        request = msgspec.json.decode(body)
        for document in request.get("documents", [request]):
            keys = document if isinstance(document, dict) else ()
            for key in [key for key in keys if simplified(key) in wanted]:
                value = document[key] if key in _Text.model_fields else document.pop(key)
                document["fields"] = {key: value} | (document.get("fields") or {})
        return msgspec.json.encode(request)
    except (msgspec.DecodeError, ValueError, TypeError, AttributeError, RecursionError):
        return body  # Validation will say what is wrong with it.

"""What the generated classes of _records.py have in common, and the keywords that stand for their fields."""

import dataclasses
import difflib
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from ._bitmap import as_bitmap
from ._errors import InputTypeError
from ._ies_profile import as_profile
from ._native import MAKERS, Convertible, call, plain

_R = TypeVar("_R", bound="Record")
_F = TypeVar("_F", bound=Callable[..., Any])


def check_keywords(given: Iterable[str], known: Collection[str], what: str = "keyword") -> None:
    for name in given:
        if not isinstance(name, str) or name not in known:
            similar = difflib.get_close_matches(str(name), known, n=1)
            advice = f'did you mean "{similar[0]}"?' if similar else f"there are {', '.join(known)}"
            raise InputTypeError(f'there is no {what} "{name}"; {advice}')


class Result:
    """A struct that Angara returns."""

    def __init_subclass__(cls) -> None:
        MAKERS.setdefault(cls.__name__, cls)


class Record(Convertible):
    """A struct that Angara takes. Setting a field checks the value, and stores a copy."""

    __dataclass_fields__: ClassVar[dict[str, "dataclasses.Field[Any]"]]
    _name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if not hasattr(cls, "_name"):
            cls._name = cls.__name__
            MAKERS[cls._name] = cls._from_engine

    def __new__(cls: type[_R], *arguments: object, **keywords: object) -> _R:
        check_keywords(keywords, cls.__dataclass_fields__, f"field of {cls._name} named")
        return super().__new__(cls)

    @classmethod
    def _from_engine(cls: type[_R], **values: object) -> _R:
        record = object.__new__(cls)
        vars(record).update(values)
        return record

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(getattr(type(self), name, None), property):
            return super().__setattr__(name, value)
        check_keywords([name], self.__dataclass_fields__, f"field of {self._name} named")
        field = self.__dataclass_fields__[name]
        if value is not field.default:
            if str(field.type).startswith("Bitmap") and value is not None:
                value = as_bitmap(f"{self._name}.{name}", value)
            if str(field.type).startswith("IesProfile"):
                value = as_profile(value)
            value = call("checked_member", record=self._name, member=name, value=value)
        if store := vars(self).get("_store"):
            store(name, value)
        vars(self)[name] = value

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def _plain(self) -> object:
        return {None: self._name} | {name: plain(value, name) for name, value in self.__getstate__().items()}

    def replace(self: _R, **changes: object) -> _R:
        """A copy with other values in some fields."""
        record = self._from_engine(**self.__getstate__())
        for name, value in changes.items():
            setattr(record, name, value)
        return record


def linked(record: Any, read: Callable[[], Any], write: Callable[[Any], None]) -> Any:
    """Makes `owner.record.field = value` change the owner, though `record` is a copy of what it holds."""
    if not isinstance(record, Record):
        return record

    def store(name: str, value: object) -> None:
        write((read() or record).replace(**{name: value}))

    def link_field(name: str) -> None:
        linked(getattr(record, name), lambda: getattr(read(), name, None), lambda value: store(name, value))

    vars(record)["_store"] = store
    for name in record.__dataclass_fields__:
        link_field(name)
    return record


def _refuse_if_nested(name: str, fields: Iterable["dataclasses.Field[Any]"]) -> None:
    for field in fields:
        default = field.default_factory() if callable(field.default_factory) else None
        if isinstance(default, Record) and name in default.__dataclass_fields__:
            raise InputTypeError(f'there is no keyword "{name}"; write {field.name}={{"{name}": ...}}')


def split_keywords(keywords: Mapping[str, Any], *records: type[Record]) -> list[dict[str, Any]]:
    """For each class, those of the keywords that are its fields."""
    fields = {name: field for record in records for name, field in record.__dataclass_fields__.items()}
    for name in keywords:
        if name not in fields:
            _refuse_if_nested(name, fields.values())
    check_keywords(keywords, fields)
    return [
        {name: value for name, value in keywords.items() if name in record.__dataclass_fields__} for record in records
    ]


def keywords_of(*records: type[Record]) -> Callable[[_F], _F]:
    """Adds the fields of these classes to a function's docstring."""

    def document(function: _F) -> _F:
        lists = "\n".join(inspect.cleandoc(record.__doc__ or "").partition("Fields:\n")[2] for record in records)
        function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nKeywords:\n{lists}"
        return function

    return document

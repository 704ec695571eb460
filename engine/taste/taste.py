"""A named taste, and its file: one small JSON object of numbers and words."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from engine.cropping.habits import MEASURES, Habits, Pull
from engine.cropping.steering import TIGHTEST
from engine.errors import TasteError

VERSION = 1
HEAVIEST = 5.0  # of a pull
_FORMAT = "Recomposer taste"


@dataclass(frozen=True)
class Taste:
    name: str
    habits: Habits | None
    """None if it did not beat the default. It then behaves exactly as the default does."""
    crops: int
    """How many it was learned from."""
    before: float
    """The default's mean IoU with those crops."""
    after: float
    """The same for what was learned, each time without the photo in question."""
    style: tuple[str, ...] = ()
    """How those crops differ from the default's: "tighter", "more headroom"."""

    @property
    def summary(self) -> str:
        figures = f"{self.before:.0%} by default, {self.after:.0%} after learning"
        measured = f"Overlap with your {self.crops} crops, on photos held out of the learning: {figures}."
        if self.habits is None:
            return f"No style was found that reliably beats the default, so this taste crops as it does.\n{measured}"
        return f"Your style: {', '.join(self.style) or 'near the default, in no one way different'}.\n{measured}"

    def encoded(self) -> bytes:
        """The name is left out: it is that of the file."""
        fields = {key: value for key, value in asdict(self).items() if key != "name"}
        return json.dumps({"format": _FORMAT, "version": VERSION} | fields, indent=1).encode() + b"\n"

    @classmethod
    def decoded(cls, name: str, data: bytes) -> Self:
        try:
            fields = json.loads(data)
            if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
                raise TasteError("this is not a Recomposer taste")
            if (version := _number(fields, "version", 1, 1e9)) > VERSION:
                raise TasteError(f"this taste is of version {version:g}, and needs a newer Recomposer")
            style = fields["style"]
            if not isinstance(style, list) or not all(isinstance(words, str) for words in style):
                raise ValueError('"style" is not a list of words')
            before, after = (_number(fields, key, 0, 1) for key in ("before", "after"))
            habits = None if fields["habits"] is None else _habits(fields["habits"])
            return cls(name, habits, int(_number(fields, "crops", 0, 1e9)), before, after, tuple(style))
        except TasteError:
            raise
        except KeyError as error:
            raise TasteError(f'the taste is damaged: "{error.args[0]}" is missing') from None
        except (ValueError, TypeError, RecursionError) as error:
            raise TasteError(f"the taste is damaged: {error}") from None


def _habits(fields: dict[str, Any]) -> Habits:
    pulls = []
    for pull in fields["pulls"]:
        if pull["measure"] not in MEASURES:
            raise ValueError(f"{pull['measure']!r} is not a measure")
        pulls.append(Pull(pull["measure"], _number(pull, "target", -100, 100), _number(pull, "weight", 0, HEAVIEST)))
    return Habits(_number(fields, "trust", 0, 1), _number(fields, "tightest", TIGHTEST, 1), tuple(pulls))


def _number(fields: dict[str, Any], key: str, least: float, most: float) -> float:
    value = fields[key]
    if type(value) not in (int, float) or not least <= value <= most:
        raise ValueError(f'"{key}" must be a number from {least:g} to {most:g}, not {value!r}')
    return value

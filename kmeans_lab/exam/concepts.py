"""Multiple-choice questions on common misconceptions. Their words are in concepts.toml."""

import tomllib
from dataclasses import dataclass
from html import escape
from pathlib import Path
from random import Random
from string import ascii_uppercase

CONCEPTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True)
class Concept:
    """A question with its choices in one order. In a notebook, it shows with its answer folded."""

    title: str
    question: str
    choices: dict[str, tuple[str, str]]  # By letter: the choice, and why it is right or wrong.
    answer: str  # A letter.

    def _repr_html_(self) -> str:
        asked = explained = ""
        for letter, (choice, why) in self.choices.items():
            words = f"{letter}. {escape(choice)}"
            marked = f"<strong>✓ {words}</strong>" if letter == self.answer else f"✗ {words}"
            asked += f"<p>{words}</p>"
            explained += f"<p>{marked}<br><small>{escape(why)}</small></p>"
        answer = f"<details><summary>Answer</summary>{explained}</details>"
        return f'<div class="kl-concept"><h3>{escape(self.question)}</h3>{asked}{answer}</div>'


def concept(name: str, rng: Random) -> Concept:
    """Return the question of this name, with its choices shuffled."""
    if name not in CONCEPTS:
        raise ValueError(f"There is no question {name!r}. Use one of {', '.join(CONCEPTS)}.")
    entry = CONCEPTS[name]
    choices = [*entry["right"].items(), *entry["wrong"].items()]
    shuffled = rng.sample(choices, len(choices))
    lettered = dict(zip(ascii_uppercase, shuffled, strict=False))
    answer = ascii_uppercase[shuffled.index(choices[0])]
    return Concept(entry["title"], entry["question"], lettered, answer)

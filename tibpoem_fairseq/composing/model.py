"""A model folder: networks, with the vocabulary, lexicon and facts that writing needs."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from safetensors import SafetensorError

from ..errors import InputError
from ..networks.base import Network
from ..networks.storage import load_network, save_network
from ..resources import DATA
from ..vocabulary.fingerprint import FINGERPRINT_FILE, Fingerprint, fingerprints_in
from ..vocabulary.lexicon import LEXICON_FILE, Lexicon
from ..vocabulary.rows import CONTEXT_LINES
from ..vocabulary.symbols import DICTIONARY_FILE, METRES, Vocabulary, metre_symbol

FORMAT = 1
DESCRIPTION_FILE = "model.json"
SHIPPED = DATA / "models"


def model_folder(name: str | Path) -> Path:
    """A shipped model's name wins over a folder of that name; write ./NAME for the folder."""
    shipped = sorted(folder.name for folder in SHIPPED.glob("*") if folder.is_dir())
    if isinstance(name, str) and name in shipped:
        return SHIPPED / name
    if not (Path(name) / DESCRIPTION_FILE).is_file():
        raise InputError(
            f"no model {str(name)!r}: name one of {', '.join(shipped)}, or a folder made by `tibpoem export` or `tibpoem finetune`"
        )
    return Path(name)


@dataclass
class Model:
    networks: dict[str, Network]  # "stanza", or some of "wpm", "spm" and "cpm"
    vocabulary: Vocabulary
    lexicon: Lexicon
    default_style: str = ""
    metres: list[int] = field(default_factory=list)  # by default, all that its data had
    own_lines: list[Fingerprint] = field(default_factory=list)  # beyond the shipped corpus's
    own_syllables: list[str] = field(default_factory=list)  # taken as rightly spelt on the word of the user's books

    def __post_init__(self) -> None:
        self.metres = self.metres or [metre for metre in METRES if self.vocabulary.counts[metre_symbol(metre)]]
        if "stanza" in self.networks and len(self.networks) > 1:
            raise InputError("a model is one stanza network, or WPM, SPM and CPM; not both")
        if self.default_style and self.default_style not in self.styles:
            raise InputError(
                f"the model has no style {self.default_style!r}; it has: {', '.join(self.styles) or 'none'}"
            )

    @property
    def is_chain(self) -> bool:
        return "stanza" not in self.networks

    @property
    def styles(self) -> list[str]:
        return [] if self.is_chain else sorted(self.vocabulary.styles)

    @property
    def can_write(self) -> bool:
        return not self.is_chain or {"wpm", "spm"} <= self.networks.keys()

    def module_for(self, line: int) -> str | None:
        """Which of a chain's networks writes a line, counted from 0: the one that reads most of what is there."""
        usable = [module for module, lines in CONTEXT_LINES.items() if min(line, 1) <= lines <= line]
        return next((module for module in reversed(usable) if module in self.networks), None)

    def save(self, folder: Path, int8: bool = False) -> None:
        networks = {
            name: save_network(network, folder / f"{name}.safetensors", int8) for name, network in self.networks.items()
        }
        description = {
            "format": FORMAT,
            "networks": networks,
            "dictionary_digest": self.vocabulary.digest(),
            "default_style": self.default_style,
            "metres": self.metres,
            "own_syllables": self.own_syllables,
        }
        (folder / DESCRIPTION_FILE).write_text(
            json.dumps(description, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
        )
        self.vocabulary.save(folder / DICTIONARY_FILE)
        self.lexicon.save(folder / LEXICON_FILE)
        for number, fingerprint in enumerate(self.own_lines, 1):
            fingerprint.save(folder / f"{number}.{FINGERPRINT_FILE}")

    @classmethod
    def trained_on(cls, data: Path, networks: dict[str, Network], vocabulary: Vocabulary) -> "Model":
        # A folder binarised by hand may have no lexicon; its poems then keep less well to their topics.
        lexicon = Lexicon.load(data / LEXICON_FILE) if (data / LEXICON_FILE).exists() else Lexicon({})
        return cls(networks, vocabulary, lexicon, own_lines=fingerprints_in(data))

    @classmethod
    def _read(cls, folder: Path) -> "Model":
        description = json.loads((folder / DESCRIPTION_FILE).read_text(encoding="utf-8-sig"))
        if description["format"] != FORMAT:
            raise ValueError(f"it has format {description['format']}, and this version reads {FORMAT}")
        vocabulary = Vocabulary.load(folder / DICTIONARY_FILE)
        if vocabulary.digest() != description["dictionary_digest"]:
            raise ValueError(f"its {DICTIONARY_FILE} is not the dictionary that it was trained with")
        networks = {
            name: load_network(description["networks"][name], folder / f"{name}.safetensors", len(vocabulary))
            for name in ("stanza", *CONTEXT_LINES)
            if name in description["networks"]
        }
        if not networks:
            raise ValueError("it has no network")
        own_lines = fingerprints_in(folder)
        metres = [metre for metre in METRES if metre in description["metres"]]
        return cls(
            networks,
            vocabulary,
            Lexicon.load(folder / LEXICON_FILE),
            description["default_style"],
            metres,
            own_lines,
            list(description["own_syllables"]),
        )

    @classmethod
    def load(cls, name: str | Path) -> "Model":
        folder = model_folder(name)
        try:
            return cls._read(folder)
        except (ValueError, KeyError, TypeError, AttributeError, RuntimeError, OSError, SafetensorError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"the model in {folder} cannot be used: {cause}") from None

"""botok's rules for a syllable, without the rest of botok, whose HTTP client alone takes a sixth of a cold start."""

from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

_package: Any = find_spec("botok")
_spec: Any = PathFinder.find_spec("botok.utils.standard_tibetan", [str(Path(_package.origin).with_name("utils"))])
_rules = module_from_spec(_spec)
_spec.loader.exec_module(_rules)

is_standard_tibetan, split_into_stacks = _rules.is_standard_tibetan, _rules.split_into_stacks

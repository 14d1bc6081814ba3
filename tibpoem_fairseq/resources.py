"""Where the package's own data lives."""

from pathlib import Path

PACKAGE = Path(__file__).parent
DATA = PACKAGE / "data"
TIBETAN_FONT = PACKAGE / "web" / "static" / "NotoSerifTibetan.ttf"  # not WOFF, which matplotlib cannot read

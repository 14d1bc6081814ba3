"""Where the package's own data lives."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
TIBETAN_FONT = DATA.parent / "web" / "static" / "NotoSerifTibetan.ttf"  # not WOFF, which matplotlib cannot read

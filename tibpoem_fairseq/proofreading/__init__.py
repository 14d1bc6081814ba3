"""Finding wrong words made of real syllables. `docs/checking.md` says how."""

"""The package is described in pyproject.toml, which cannot both find packages and add one from another folder."""

from setuptools import find_packages, setup

ANTHOLOGY = "tibpoem_fairseq.anthology"  # an installed `tibpoem find` searches it

setup(
    packages=[*find_packages(include=["tibpoem_fairseq*"]), ANTHOLOGY],
    package_dir={ANTHOLOGY: "examples/anthology"},
)

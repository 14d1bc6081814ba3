import shutil
import zipfile

from running import ROOT, run


def test_a_wheel_holds_all_that_writing_a_poem_needs(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "tibpoem_fairseq", source / "tibpoem_fairseq", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "examples" / "anthology", source / "examples" / "anthology")
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    run("python", "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", source, "-w", tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shipped = {path.relative_to(source) for path in (source / "tibpoem_fairseq").rglob("[!.]*") if path.is_file()}
    assert {path for path in shipped if not (tmp_path / "site" / path).exists()} == set()
    code = "import tibpoem_fairseq as t; print(t.__file__, t.Poet().write('zla ba'))"
    result = run("python", "-c", code, cwd=tmp_path / "site")
    assert str(tmp_path / "site") in result.out
    assert "ཟླ་བ" in result.out
    found = run("python", "-m", "tibpoem_fairseq", "find", "moon", "--json", cwd=tmp_path / "site").rows
    assert [row["model_written"] for row in found] == [True] * 5

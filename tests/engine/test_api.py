import doctest
import re
import subprocess
import sys
from pathlib import Path

from tagger import engine

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "python.md").read_text(encoding="utf-8")


def test_the_documented_examples_run():
    examples = doctest.DocTestParser().get_doctest(re.sub("```.*", "", PAGE), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


def test_every_public_name_exists_and_is_documented():
    assert [name for name in engine.__all__ if not callable(getattr(engine, name)) or name not in PAGE] == []


def test_the_ontology_loads_without_scipy():
    code = "import sys; from tagger.engine import Ontology; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

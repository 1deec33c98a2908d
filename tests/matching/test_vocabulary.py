import re
from pathlib import Path

import pytest

from nexus.errors import BadInput
from nexus.readers.vocabulary import read_vocabulary
from tests.matching.asking import choice, matcher, vocabulary

MANUAL = Path(__file__).parents[2] / "docs" / "matching.md"


def extended(tmp_path, text):
    path = tmp_path / "vocabulary.toml"
    path.write_text(text, encoding="utf-8-sig")
    return read_vocabulary(path)


def test_the_manual_s_example_extends_the_packaged_vocabulary(tmp_path):
    words = extended(
        tmp_path, re.search(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    )
    items = ["XPELAIR 150MM WALL", "XPELAIR 150MM CEILING", "XPELAIR 200MM WALL", "SSO DOUBLE 16A"]
    assert choice(matcher(items).find("150 mm wall fan")) == "review"
    assert choice(matcher(items, words=words).find("150 mm wall fan")) == items[0]
    assert choice(matcher(items, words=words).find("double muurprop")) == items[3]
    assert choice(matcher(items, words=words).find("double socket")) == items[3]


def test_the_version_changes_only_with_the_contents(tmp_path):
    assert read_vocabulary(tmp_path / "absent.toml").version == vocabulary().version
    assert extended(tmp_path, "# a remark").version == vocabulary().version
    assert extended(tmp_path, '[families.mcb]\nnames = ["trip"]').version != vocabulary().version


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[families.fan", "cannot be read"),
        ('[families.fan]\nnmaes = ["fan"]', "families.fan.nmaes"),
        ('[families.fan]\nneeds = ["airflow"]', "'fan' refers to 'airflow'"),
        ('[families.fan]\nhosts = ["ducts"]', "'fan' refers to 'ducts'"),
        ('[families.fan]\nnames = ["(wall|roof fan"]', "unpaired bracket"),
        (f'[families.fan]\nnames = ["{"(a|b) " * 40}"]', "wordings at most"),
        ('[families.fan]\nphrases = { quiet = "yes" }', "families.fan.phrases.quiet"),
        ('[attributes.material.kinds]\npvc = ["plastic"]', "kind of itself"),
        ('[attributes.length_mm.scaled]\nyard = ["# yd"]', "length_mm.scaled"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_addition_is_refused_with_its_file_and_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=f"vocabulary.toml .*{re.escape(cause)}"):
        extended(tmp_path, text)

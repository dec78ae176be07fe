"""Getting a model: from the Hub, from a cache, from a folder; or a refusal with the true cause."""

import json
import shutil

import pytest


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


@pytest.fixture
def folder(site, tmp_path):
    """A copy of the site's model, to be spoilt."""
    site.model = shutil.copytree(site.model, tmp_path / "mine")
    site.configure()
    site.exhibit("zone", "token-zone", samples=2)
    return site.model


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("config.json", {"num_attention_heads": 0}, "ZeroDivisionError"),
        ("config.json", {"hidden_size": "wide"}, "hidden_size"),
        ("config.json", {"hidden_act": "unheard"}, "unheard"),
        ("tokenizer.json", {"model": 3}, "the tokenizer of"),
    ],
)
def test_a_model_that_does_not_load_is_refused_with_the_cause(site, folder, file, changes, cause):
    edit_json(folder / file, **changes)
    message = site.fail()
    assert "`mine`" in message
    assert cause in message

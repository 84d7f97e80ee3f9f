import re
from pathlib import Path

from magnet.policies.models.examples import EXAMPLES
from magnet.policies.models.providers import PROVIDERS
from magnet.policies.open_model import open_model

ROOT = Path(__file__).parents[3]
SHOWN = ("README.md", "docs/**/*.md", "examples/**/*", ".github/**/*", "magnet/**/*.py")
HOSTED = "|".join(name for name, provider in PROVIDERS.items() if provider.hosted)
# A real model's name holds a version, unlike NAME, or the relay's and a script's.
NAMED = re.compile(rf"\b(?:{HOSTED}):[a-z][\w./-]*\d[\w./-]*(?<!\.)")


def test_docs_and_help_name_only_the_current_models():
    files = [path for pattern in SHOWN for path in ROOT.glob(pattern) if path.is_file()]
    named = {
        (str(path.relative_to(ROOT)), name)
        for path in files
        for name in NAMED.findall(path.read_text("utf-8", "replace"))
    }
    assert any(path == "README.md" for path, _ in named)
    assert [(path, name) for path, name in named if name not in EXAMPLES.values()] == []


def test_each_example_has_a_price_and_can_point(server):
    for model in map(open_model, EXAMPLES.values()):
        assert model.priced and model.profile.frame

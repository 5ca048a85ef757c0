import re

from tests.site import ROOT


def example(language, containing):
    """A code block from the hosting guide, so that what is tested is what is documented."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)
    [block] = [each for each in blocks if containing in each]
    return block

"""Whether some words, in lower case, speak of an in-situ growth or of an invasive one."""

import re

# Scanning turns the "i" of "situ" into "l". "In situ hybridisation" is a test.
IN_SITU = (
    r"(?:\bin[ \-]*s[il]tu\b(?![ \-]+hybrid)|\b[dl]cis\b|\bintra-?(?:ductal|tubular|epithelial)\b"
    r"|\b(?:non|pre)[ \-]?(?:invasive|infiltrating)\b)"
)
INVASIVE = r"(?:\b(?<!non[ \-])(?<!pre[ \-])(?:micro-?)?(?:invasive|infiltrat(?:ing|ive))\b|\bi[dl]c\b)"

find_in_situ = re.compile(IN_SITU).search
find_invasive = re.compile(INVASIVE).search


def is_in_situ(words: str) -> bool:
    """Whether the words name an in-situ growth and no invasive one."""
    return bool(find_in_situ(words)) and not find_invasive(words)

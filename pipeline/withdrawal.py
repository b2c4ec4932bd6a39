"""The words with which a report takes back what it said before."""

# Each stands before what no longer holds: "revised from pT3 to pT2", "previously reported as HER2 positive".
WITHDRAWING = (
    r"(?:(?:revised|changed|corrected|amended|reclassified) from"
    r"|(?:previously|originally|incorrectly|erroneously|mistakenly) (?:given|[a-z]+ed) as|mislabell?ed as)"
)

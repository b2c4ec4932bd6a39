from ocpipe.components.tokens import Tokens
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes


def test_tokens_follow_the_conventions_of_ctakes():
    document = Document("Mass: 1.5 cm\r\nDCIS pT 3%")
    annotator = Tokens()
    annotator.prepare()
    annotator.process([document])
    annotator.process([document])
    tokens = document.select(ctakes.BASE_TOKEN)
    kinds = " ".join(token.type.short_name.removesuffix("Token") for token in tokens)
    assert kinds == "Word Punctuation Num Word Newline Word Word Num Symbol"
    assert [token.tokenNumber for token in tokens] == list(range(9))
    assert tokens[4].get_covered_text() == "\r\n"
    assert [token.capitalization for token in document.select(ctakes.WORD_TOKEN)] == [1, 0, 3, 2]
    assert [token.numType for token in document.select(ctakes.NUM_TOKEN)] == [2, 1]

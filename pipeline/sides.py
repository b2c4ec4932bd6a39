"""The words for a side of the body, in lower case."""

SIDE_WORDS = {
    **dict.fromkeys(("left", "lft", "lt", "l"), "left"),
    **dict.fromkeys(("right", "rgt", "rt", "r"), "right"),
    **dict.fromkeys(("bilateral", "bilat", "b/l"), "bilateral"),
}

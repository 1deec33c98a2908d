"""Short views of a document, for tests to compare."""


def blocks(document):
    return [block for section in document.sections for block in section.blocks]


def texts(document):
    return [block.text for block in blocks(document)]


def clauses(document):
    return [(section.clause, [block.text for block in section.blocks]) for section in document.sections]


def rows(document):
    return [(block.header, block.text) for block in blocks(document) if " | " in block.text]

from awacate import Document
from awacate.corpus import with_corrections


def test_a_picked_document_that_nobody_got_to_replaces_no_label():
    labelled, picked = Document("a text", "x", 1), Document("a text", None, 1, labelled_by="review")
    assert with_corrections([labelled, picked]) == [labelled]

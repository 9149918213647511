"""Word processors' files, slides and spreadsheets.

anydoc reads all but Excel's cells and PPT. It drops what it does not know, and it does not say
which text is raised, lowered or in a symbol font, so 10⁶ would be 106 and 5 μg would be 5 mg. Each
module here therefore gives it a copy of the file, in which the unknown is spelt out or marked as
unread, and styles are written as `marks`. `model` turns the marks back into styles.
"""

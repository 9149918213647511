"""Word processors' files, slides and spreadsheets.

anydoc reads them all, but it does not say which text is raised, lowered or in a symbol font, so
10⁶ would be 106 and 5 μg would be 5 mg. Each module here therefore writes `marks` into a copy of
its format's text before anydoc reads it, and `model` turns the marks back into styles.
"""

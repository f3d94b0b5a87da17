"""How notes are shown to a model.

Some hosts pass on only the text of a result, and some only the structure, so each says everything.
"""

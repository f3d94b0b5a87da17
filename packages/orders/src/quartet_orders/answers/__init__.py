"""From what the sources returned to what the model reads. The same rules hold for every source.

shown      one order: names cut short, carrier links, and whether it is late
paging     one page from the pages of several sources, and its cursor
combined   each tool's result, from the replies of all the sources
text       those results as text
"""

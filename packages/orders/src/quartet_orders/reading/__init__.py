"""From files on disk to exports. A file passes through the modules in this order.

    live, sources   when to read, and which files have changed
    files           one file from end to end, through the modules below
    sheets          a CSV, TSV or workbook as rows of text
    table           the header, by `layouts`, and the columns under it, tidied by `cells`
    rows            those columns, by `dates` and `amounts`, as rows in our own terms

Nothing here is imported while the sample shop answers.
"""

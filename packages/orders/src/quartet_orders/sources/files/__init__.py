"""Orders from the export files behind `--source`.

source     the three questions, and when to look at the files again
replies    their answers, from a catalog, with notes on the files
search     which orders of a catalog pass a search's filters
catalog    all the exports as one index of orders
folder     finding the files, and keeping the last good contents of each
reading    one file from end to end, through the modules below and then `parsing`
tables     a sheet's rows without titles, footers and rows that do not fit (see `headers`)
text, workbooks
           a file as `sheets` of rows, with `quotes` for lines that break the rules of CSV
"""

"""From a header and rows of text to orders. Files and SQL tables both come through here.

    layouts     which column names and status words mean what; the data is in two TOML files
    columns     the layout that fits a header, and what it leaves unread
    table       the cells of the columns that are read
    values/     one cell: a date, an amount, a status, an order number or a tracking number
    rows        a table's cells as `Row`s in our own terms (`items` unpacks lists of items)
    progress    the status of one row
    grouping    rows as `Record`s, one for each order (`history` applies updates)
    merging     one order's records from several exports (`labels` adds shipment exports)
    orders      a record as an `Order`, with its `parcels` and with every doubt in its notes
    gaps        the notes on what was not read or not understood

`records` defines the types that pass between them.
"""

"""Orders from a table or view in PostgreSQL or SQLite. It needs the extra `sql`.

source     the three questions
look_up    finding one order
search     counting, adding up and listing orders
facts      what a search needs to know of each order, as SQL
filters    a search's filters on customer, item and date, as SQL
spelling   a regular expression that finds a word in any case, with or without accents
table      the table's columns as fields of an order, and its rows as orders
database   read-only connections with a time limit, and what can go wrong
"""

"""Read tables from text files and workbooks whose format is not known in advance.

`reader` runs these stages in order. Each returns its result, with any `notes` on what it assumed.

==================  ======================================================================
`compression`       path or file object -> decompressed bytes
`encoding`          bytes -> text
`dialect`           text -> one delimited line for each row (with `quoting` and `arff`)
`excel`             replaces `encoding` and `dialect` for a workbook
`layout`            lines -> column names and data rows (with `header` and `non_data_rows`)
`type_inference`    data rows -> DataFrame (with `csv_parser`, `column_conversion` and `dates`)
==================  ======================================================================

`column_classification` is not part of the reader: it inspects the columns of a DataFrame.
"""

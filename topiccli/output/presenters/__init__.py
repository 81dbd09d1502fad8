"""One module for each result of analysis, which makes its Table and its views for a terminal.

Topics count from 0 in analysis, and from 1 from here on.
"""

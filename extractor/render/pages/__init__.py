"""Design pages. `site` decides what is shown where, views give values, templates lay them out.

Two branches must merge into the pages that their merged source gives. So whether a line is there
depends on whether something exists, and never on a count or a rank.
"""

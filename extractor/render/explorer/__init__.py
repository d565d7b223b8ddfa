"""The offline explorer: one page with its style, script and data inside."""

"""From the bytes of one file to its ledger. No tree-sitter node leaves this package."""

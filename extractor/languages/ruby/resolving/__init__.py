"""From all ledgers to cards: load order, then names, then ancestors, then members."""

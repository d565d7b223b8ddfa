"""Design pages: `site` places each card, views turn cards into Markdown, templates lay it out."""

"""Published code: where it is found or fetched, and which of its files a question reaches."""

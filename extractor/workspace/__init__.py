"""The disk: config, finding files, the cache, worker processes and written output."""
